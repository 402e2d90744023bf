import type { Rule } from '../model/rule.ts';
import { literal, valuesOf } from './programs/argument.ts';
import { commandsUnder, launched } from './programs/describe.ts';
import { type PatternStart, patternStart } from './programs/pattern.ts';
import { REST_ROLES, type Role, type Row } from './programs/row.ts';
import { knownPrograms, subcommandsOf } from './programs/table.ts';
import { isIdle, type Usage, usageOf, withRole } from './programs/usage.ts';

const CODE = 'runs any code';
const HOST = 'reaches any host';

const RUN_ROLES: Role[] = [...REST_ROLES, 'code', 'line', 'split'];
const NAMES_A_HOST = /:\/\/[^/]|^(?:\w+@)?(?:localhost|[\w-]+\.[\w.-]+)(?:[:/]|$)|^[\w@-]+:/;
/** `https://*` and `-*` fix nothing, but `scripts/*` does. */
const FIXES_NOTHING = /^(?:-*|https?:?\/*|\w+=.*)$/;
const MOST_WRAPPERS = 16;

const startsCode = ({ marks, operands }: Row): boolean =>
  marks.includes('open') || operands.some((role) => RUN_ROLES.includes(role));

function hostReason(usage: Usage): string | undefined {
  const named = valuesOf(usage.operands).concat(valuesOf(withRole(usage, 'url')));
  const isFixed = usage.marks.has('elsewhere')
    ? usage.operands.length > 0
    : named.some((word) => NAMES_A_HOST.test(word));
  return isFixed ? undefined : HOST;
}

/** For `py*`, and for a pattern that leaves the program open. */
function programReason(partial: string, depth: number): string | undefined {
  if (/^(?:\w+=.*|(?:\/usr(?:\/local)?)?\/(?:bin\/)?)?$/.test(partial)) return CODE;
  const begun = partial.toLowerCase();
  const programs = usageOf([literal(partial)]).listed
    ? [partial]
    : knownPrograms().filter((name) => name.startsWith(begun));
  return programs
    .map((program) => reasonFor({ words: [literal(program)], partial: '', quoted: false }, depth + 1))
    .find(Boolean);
}

function reasonFor({ words, partial, quoted }: PatternStart, depth: number): string | undefined {
  if (depth > MOST_WRAPPERS) return undefined;
  if (words.length === 0) return programReason(partial, depth);
  // A here-document is text of the caller's choice.
  const typed = words.filter(({ value }) => !value.startsWith('<<'));
  const whole = usageOf(typed);
  const { marks, operands, row, command } = whole;
  if (isIdle(whole)) return undefined;
  const begun = FIXES_NOTHING.test(partial) || (quoted && !marks.has('network')) ? [] : [literal(partial)];
  const usage = begun.length > 0 ? usageOf([...typed, ...begun]) : whole;
  if (marks.has('network')) return hostReason(usage);
  // The container is named, so what runs is confined to it.
  if (marks.has('elsewhere') && usage.operands.length > 0) return undefined;
  const inner = launched(whole) ?? (whole.rest?.role === 'lines' ? whole.rest.args : undefined);
  if (inner && usage.unknownOptions.some(({ value }) => /^(?:--version|-[vV])$/.test(value)) && inner.length === 0)
    return undefined;
  if (inner)
    return reasonFor({ words: inner, partial: quoted || /^-+$/.test(partial) ? '' : partial, quoted }, depth + 1);
  if (whole.rest?.role === 'again')
    return reasonFor({ words: [...typed.slice(0, 1), ...whole.rest.args], partial, quoted }, depth + 1);

  // git can run code too, but `git *` is told by the actions that it hands over.
  const isAtSubcommand = operands.length === 0 && !whole.rest?.args.length && command[0] !== 'git';
  const children = isAtSubcommand ? subcommandsOf(row).filter(({ name }) => name.startsWith(partial)) : [];
  if (children.some((child) => commandsUnder(child).some((under) => startsCode(under.row)))) return CODE;
  const code = withRole(usage, 'code', 'line', 'split');
  if (code.length > 0) return code.some(({ value }) => value === '') ? CODE : undefined;
  if (usage.rest)
    return usage.rest.args.length === 0 || usage.rest.args[0]?.value === '-' || marks.has('stdin') ? CODE : undefined;
  return startsCode(usage.row) && !marks.has('given') && usage.operands.every(({ value }) => /^\/\w$|@/.test(value))
    ? CODE
    : undefined;
}

/** Why an allow rule is as good as no prompt at all, in a few words. Undefined for any other rule. */
export function blanketReason({ effect, tool, pattern }: Rule): string | undefined {
  if (effect !== 'allow') return undefined;
  if (tool === 'fetch') return pattern === '' || pattern === '*' ? HOST : undefined;
  if (tool === 'edit' || tool === 'read') return pattern === '' ? 'covers any file on this machine' : undefined;
  if (tool !== 'shell') return undefined;
  if (pattern === '') return CODE;
  const start = patternStart(pattern);
  const reason = start && reasonFor(start, 0);
  // In `curl * https://a.test/*` the host comes later.
  return reason === HOST && /:\/\/[^*]|localhost/.test(pattern.slice(pattern.indexOf('*'))) ? undefined : reason;
}
