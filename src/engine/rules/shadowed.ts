import { groupBy } from '../../basics/collections.ts';
import type { Rule } from '../../model/rule.ts';

/** The patterns that cover this one for certain: itself, and each shorter prefix or parent. */
function widerPatterns({ tool, pattern }: Rule): string[] {
  const wider = [pattern];
  const atEach = (separator: string, add: (end: number) => unknown): void => {
    const text = (pattern + separator).slice(0, 400);
    for (let end = text.indexOf(separator); end > 0; end = text.indexOf(separator, end + 1)) add(end);
  };
  if (tool === 'shell') atEach(' ', (end) => wider.push(`${pattern.slice(0, end)} *`, `${pattern.slice(0, end)}*`));
  if (tool === 'edit' || tool === 'read')
    atEach('/', (end) => wider.push(pattern.slice(0, end), `${pattern.slice(0, end)}/**`, '**'));
  if (tool === 'fetch') atEach('.', (end) => wider.push(`*${pattern.slice(end)}`));
  if (tool === 'mcp') atEach('__', (end) => wider.push(pattern.slice(0, end)));
  return wider;
}

/** Gives the ask or deny, if any, that always beats an allow. */
export function shadowFinder(rules: readonly Rule[]): (allow: Rule) => Rule | undefined {
  const kindOf = ({ tool, anchor = 'root', pattern }: Rule): string => (pattern === '' ? tool : `${tool} ${anchor}`);
  const stricter = [
    ...rules.filter(({ effect }) => effect === 'ask'),
    ...rules.filter(({ effect }) => effect === 'deny'),
  ];
  const kinds = new Map(
    Array.from(groupBy(stricter, kindOf), ([kind, same]) => [kind, new Map(same.map((rule) => [rule.pattern, rule]))]),
  );
  return (allow) => {
    const byPattern = kinds.get(kindOf(allow));
    const wider = byPattern && widerPatterns(allow).find((pattern) => byPattern.has(pattern));
    return kinds.get(allow.tool)?.get('') ?? (wider === undefined ? undefined : byPattern?.get(wider));
  };
}
