import fc from 'fast-check';

const rule = fc.constantFrom(
  'Bash(ls *)',
  'Bash(make test)',
  'Edit(//srv/**)',
  'Read(é/"x")',
  'WebSearch',
  'Bash(a, b] })',
);
const list = fc.array(rule, { maxLength: 3 });
const permissions = fc.record(
  { allow: list, ask: list, deny: list, defaultMode: fc.constant('plan') },
  { requiredKeys: [] },
);
const settings = fc.record(
  { model: fc.constant('opus'), permissions, env: fc.constant({ A: '1' }), ['__proto__']: fc.constant({ x: 1 }) },
  { requiredKeys: [] },
);

const SPACES = ['', '', ' ', '\n', '\n  ', '\r\n\t', '\n\n    ', ' \n'];
const COMMENTS = [' // note, ]\n', '/* , */', '\n// own line \n  ', '// old Mac\r'];

/** JSON with arbitrary white space between its tokens, and for `jsonc` with comments and trailing commas. */
function scattered(value, gaps, jsonc) {
  let at = 0;
  const gap = () => gaps[at++ % gaps.length];
  const print = (node) => {
    if (typeof node !== 'object') return JSON.stringify(node);
    const parts = Array.isArray(node)
      ? node.map((child) => gap() + print(child) + gap())
      : Object.entries(node).map(([key, child]) => `${gap()}"${key}"${gap()}:${gap()}${print(child)}${gap()}`);
    const trailing = jsonc && parts.length > 0 && at % 3 === 0 ? `,${gap()}` : '';
    const body = parts.length > 0 ? parts.join(',') + trailing : gap();
    return Array.isArray(node) ? `[${body}]` : `{${body}}`;
  };
  return gap() + print(value) + gap();
}

/** Settings files as people, editors and other tools save them. */
export function settingsText(jsonc = false) {
  const gaps = fc.array(fc.constantFrom(...SPACES, ...(jsonc ? COMMENTS : [])), { minLength: 1, maxLength: 7 });
  const formatted = fc
    .tuple(settings, fc.constantFrom('', '  ', '    ', '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\n'))
    .map(([value, indent, eol, end]) => (JSON.stringify(value, null, indent) + end).replaceAll('\n', eol));
  const text = fc.oneof(
    { weight: 4, arbitrary: formatted },
    { weight: 6, arbitrary: fc.tuple(settings, gaps).map(([value, spaces]) => scattered(value, spaces, jsonc)) },
    { weight: 1, arbitrary: fc.constantFrom('', ' ', '\n', '\r\n\r\n', ...(jsonc ? ['// only a comment'] : [])) },
  );
  return fc.tuple(fc.constantFrom('', '', '\uFEFF'), text).map((parts) => parts.join(''));
}
