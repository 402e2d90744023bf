const MOST_IN_SEQUENCE = 64;

function sequence(inner: string): string[] | undefined {
  const [, from = '', to = '', by = '1'] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i.exec(inner) ?? [];
  const isNumber = /\d/.test(from);
  if (from === '' || isNumber !== /\d/.test(to)) return undefined;
  const [first = 0, last = 0] = [from, to].map((end) => (isNumber ? Number(end) : end.charCodeAt(0)));
  const step = (Number(by) || 1) * (first <= last ? 1 : -1);
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  // One number is as telling as another, so a long run is cut short.
  const length = Math.min(Math.floor((last - first) / step) + 1, MOST_IN_SEQUENCE);
  return Array.from({ length }, (_, index) => first + index * step).map((value) =>
    isNumber ? String(value).padStart(width, '0') : String.fromCharCode(value),
  );
}

/** What `{a,"b c"}` or `{1..3}` stands for, still as shell text. Undefined if it is only text. */
export function braceChoices(text: string): string[] | undefined {
  const inner = text.slice(1, -1);
  const choices = [''];
  let depth = 0;
  for (const token of inner.match(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs) ?? []) {
    if (token === '{' || token === '(') depth++;
    if (token === '}' || token === ')') depth--;
    if (token === ',' && depth === 0) choices.push('');
    else choices[choices.length - 1] += token;
  }
  return choices.length > 1 ? choices : sequence(inner);
}
