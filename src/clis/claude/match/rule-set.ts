import { groupBy } from '../../../basics/collections.ts';
import { remembering } from '../../../basics/remembering.ts';
import type { Effect } from '../../../model/rule.ts';
import { literalIndex } from '../../../text/literal-index.ts';
import { matchesPieces } from '../../../text/wildcard.ts';
import type { LayerRule } from '../layers.ts';
import { parseRule } from '../rule.ts';
import { type CommandPattern, collapse, commandPattern, matchesCommand } from './command-pattern.ts';
import { hostPattern, matchesHost } from './host-pattern.ts';
import { comparable, matchDepths, type PathPattern, pathLiterals, pathPattern } from './path-pattern.ts';

/** Each question gives the matching rules of one list, in their given order. Callers must not change that. */
export interface RuleSet {
  /** Rules on a whole tool, such as `Bash`, `Bash(*)` or, outside `allow`, `B*`. */
  tool(list: Effect, name: string): LayerRule[];
  /** `Bash(...)` rules that match this very text. */
  command(list: Effect, text: string): LayerRule[];
  /** `Edit(...)` or `Read(...)` rules that match an absolute path and that no `!` rule cancels. */
  path(list: Effect, tool: 'Edit' | 'Read', path: string): LayerRule[];
  host(list: Effect, host: string): LayerRule[];
}

interface Compiled<P> {
  rule: LayerRule;
  pattern: P;
}

/** The few rules that a text might match. */
type Candidates<P> = (text: string) => Compiled<P>[];

const matching = <P>(candidates: Compiled<P>[], matches: (pattern: P) => boolean): LayerRule[] =>
  candidates.filter(({ pattern }) => matches(pattern)).map(({ rule }) => rule);

function matchingCommands(text: string, candidatesFor: Candidates<CommandPattern>): LayerRule[] {
  const collapsed = collapse(text);
  return matching(candidatesFor(collapsed), (pattern) => matchesCommand(pattern, text, collapsed));
}

/** As in gitignore: at each depth the last match counts, and nothing inside a matched folder can be taken back. */
function matchingPaths(path: string, candidatesFor: Candidates<PathPattern>): LayerRule[] {
  const text = comparable(path);
  const cancelled = new Map<LayerRule['layer'], Set<number>>();
  const kept: LayerRule[] = [];
  for (const { rule, pattern } of candidatesFor(text).reverse()) {
    const depths = matchDepths(pattern, text);
    const gone = cancelled.get(rule.layer);
    if (pattern.negated) cancelled.set(rule.layer, new Set([...(gone ?? []), ...depths]));
    else if (depths.some((depth) => !(pattern.relative && gone?.has(depth)))) kept.push(rule);
  }
  return kept.reverse();
}

/** Words with single spaces between them, which no escape, wildcard or run of spaces changes. */
const plainTextIn = (specifier: string): string[] => specifier.match(/[^\s*\\():]+(?: [^\s*\\():]+)*/g) ?? [];

/** `Bash(git log *)` and `Bash(git:*)` match only commands whose first word is `git`. */
const FIRST_WORD = /^Bash\(([^\s*\\():]+)(?: |(?::\*)?\)$)/;

/** Gives, in order, the positions of the few rules that a text might match. */
function positionFinder(rules: LayerRule[], literalsOf: (rule: string) => string[]): (text: string) => number[] {
  const texts = rules.map(({ text }) => text);
  const byWord = groupBy(texts.keys(), (position) => FIRST_WORD.exec(texts[position] as string)?.[1]);
  const indexOf = remembering((positions: number[]) =>
    literalIndex(positions, (at) => literalsOf(texts[at] as string)),
  );
  const among = (positions: number[] | undefined, text: string): number[] =>
    positions ? indexOf(positions)(text) : [];
  return (text) => {
    const named = among(byWord.get(text.split(' ', 1)[0] ?? ''), text);
    const others = among(byWord.get(undefined), text);
    return others.length === 0 ? named : named.concat(others).sort((a, b) => a - b);
  };
}

/** Malformed rules are left out. The rules of one list on one tool are read when they are first asked about. */
export function ruleSet(rules: readonly LayerRule[], { cwd, home }: { cwd: string; home: string }): RuleSet {
  const wholeTools = remembering((list: Effect) =>
    rules
      .filter((rule) => rule.list === list && (!rule.text.includes('(') || rule.text.endsWith('(*)')))
      .flatMap((rule) => {
        const { tool, specifier, malformed } = parseRule(rule.text, list);
        return malformed || specifier !== undefined ? [] : { rule, pattern: tool.split('*') };
      }),
  );

  /** `literals` takes what follows the tool's name. Of thousands of rules, only those that it lets through are compiled. */
  function finder<P>(
    tool: string,
    compile: (specifier: string, rule: LayerRule) => P,
    literals: (text: string) => string[],
    answer: (text: string, candidatesFor: Candidates<P>) => LayerRule[],
  ): (list: Effect, text: string) => LayerRule[] {
    const compiled = remembering((rule: LayerRule): Compiled<P> | undefined => {
      const { specifier, malformed } = parseRule(rule.text, rule.list);
      return malformed || specifier === undefined ? undefined : { rule, pattern: compile(specifier, rule) };
    });
    const start = `${tool}(`;
    const answersOf = remembering((list: Effect) => {
      const own = rules.filter((rule) => rule.list === list && rule.text.startsWith(start));
      const positionsFor = positionFinder(own, (text) => literals(text.slice(start.length, -1)));
      const candidatesFor: Candidates<P> = (text) =>
        positionsFor(text)
          .map((position) => compiled(own[position] as LayerRule))
          .filter((one) => one !== undefined);
      return remembering((text: string) => answer(text, candidatesFor));
    });
    return (list, text) => answersOf(list)(text);
  }
  const pathsFor = remembering((tool: string) =>
    finder(
      tool,
      (text, { list, layer }) => pathPattern(text, list, { cwd, home, anchor: layer.anchor }),
      pathLiterals,
      matchingPaths,
    ),
  );
  return {
    tool: (list, name) => matching(wholeTools(list), (pieces) => matchesPieces(pieces, name)),
    command: finder('Bash', commandPattern, plainTextIn, matchingCommands),
    path: (list, tool, path) => pathsFor(tool)(list, path),
    host: finder(
      'WebFetch',
      hostPattern,
      (text) => plainTextIn(hostPattern(text).join('.')),
      (host, candidatesFor) => matching(candidatesFor(host), (pattern) => matchesHost(pattern, host)),
    ),
  };
}

/** Several sets as one, with only the rules that `keep` accepts. No index is built again. */
export const joinSets = (sets: RuleSet[], keep: (rule: LayerRule) => boolean = () => true): RuleSet => ({
  tool: (...question) => sets.flatMap((set) => set.tool(...question)).filter(keep),
  command: (...question) => sets.flatMap((set) => set.command(...question)).filter(keep),
  path: (...question) => sets.flatMap((set) => set.path(...question)).filter(keep),
  host: (...question) => sets.flatMap((set) => set.host(...question)).filter(keep),
});
