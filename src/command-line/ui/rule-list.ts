import type { ListedRule } from '../../analysis/list.ts';
import { groupBy } from '../../basics/collections.ts';
import type { Cli } from '../../clis/cli.ts';
import { flagOf } from '../../policy/item.ts';
import { shortPath } from '../../text/path.ts';
import { plural } from '../../text/quote.ts';
import { type Folders, VERDICT_STYLES } from './explanation.ts';
import type { Paint } from './output.ts';
import { safe, wrap } from './text.ts';

/** Past this, a long rule pushes its own item along, and not the whole column. */
const MAX_COLUMN = 40;

function fileLines(rules: ListedRule[], folders: Folders, paint: Paint): string[] {
  const [{ file, scope, heldBy, why }] = rules as [ListedRule];
  const common = why !== null && rules.length > 1 && rules.every((rule) => rule.why === why);
  const texts = rules.map(({ rule }) => safe(rule));
  const column = texts.reduce((widest, { length }) => (length > MAX_COLUMN ? widest : Math.max(widest, length)), 0);
  const digits = rules.reduce((most, { line }) => Math.max(most, String(line ?? '').length), 1);
  const whyLines = (text: string, indent: number): string[] =>
    wrap(`not in force: ${text}`, ' '.repeat(indent)).map((words) => paint('yellow', words));
  return [
    `  ${heldBy === 'hook' ? 'Our hook' : safe(shortPath(file, folders))} ${paint('dim', `(${scope})`)}`,
    ...(common ? whyLines(why, 4) : []),
    ...rules.flatMap(({ effect, line, item, why, inForce }, index) => {
      const text = texts[index] ?? '';
      const lead = `    ${paint('dim', String(line ?? '').padStart(digits))}  ${paint(inForce ? VERDICT_STYLES[effect] : 'dim', effect.padEnd(5))}  `;
      const row = lead + (item ? `${text.padEnd(column)}  ${paint('dim', safe(flagOf({ id: item })))}` : text);
      return [row, ...(why && !common ? whyLines(why, digits + 13) : [])];
    }),
  ];
}

export function ruleListLines(rules: ListedRule[], clis: Cli[], folders: Folders, paint: Paint): string[] {
  const byCli = groupBy(rules, ({ cli }) => cli);
  const empty = clis.filter(({ name }) => !byCli.has(name)).map(({ title }) => title);
  const blocks = clis.flatMap(({ name, title }) => {
    const own = byCli.get(name);
    if (!own) return [];
    const idle = own.filter(({ inForce }) => !inForce).length;
    const heading = `${paint('bold', title)}: ${plural(own.length, 'rule')}${idle > 0 ? `, ${idle} not in force` : ''}`;
    return [
      '',
      heading,
      ...[...groupBy(own, ({ file }) => file).values()].flatMap((same) => fileLines(same, folders, paint)),
    ];
  });
  return [...blocks, ...(empty.length > 0 ? ['', ...wrap(`No rules from here for ${empty.join(', ')}.`)] : [])].slice(
    1,
  );
}
