const [CHARACTER, LINE, MARGIN] = [8.4, 18, 18];

const STYLES: [RegExp, string][] = [
  [/^\$/, ' font-weight="bold" fill="#79c0ff"'],
  [/^( {2}\+|allow )/, ' fill="#7ee787"'],
  [/^deny /, ' fill="#ff7b72"'],
];

const xml = (text: string): string => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A terminal session as an SVG. */
export function picture(text: string): string {
  const lines = text.trimEnd().split('\n');
  const rows = lines.map((line, index) => {
    const [, row = line, reason = ''] = /^( {2}\+ .*?\S| {6})( {2,}\S.*)$/.exec(line) ?? [];
    const style = STYLES.find(([start]) => start.test(row))?.[1] ?? '';
    const spans = `<tspan${style}>${xml(row)}</tspan><tspan fill="#8b949e">${xml(reason)}</tspan>`;
    return `<text x="${MARGIN}" y="${MARGIN + LINE * (index + 0.8)}" xml:space="preserve">${spans}</text>`;
  });
  const size = `width="${Math.ceil(Math.max(...lines.map(({ length }) => length)) * CHARACTER) + 2 * MARGIN}" height="${lines.length * LINE + 2 * MARGIN}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="ui-monospace, Menlo, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">`,
    '<title>A run of git setup-cli</title>',
    '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
    ...rows,
    '</svg>\n',
  ].join('\n');
}
