import { addTo } from '../../../basics/collections.ts';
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

interface Specified {
  rule: LayerRule;
  specifier: string;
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

/** Malformed rules are left out. Each list of each tool is compiled and indexed when it is first asked about. */
export function ruleSet(rules: readonly LayerRule[], { cwd, home }: { cwd: string; home: string }): RuleSet {
  const specified = new Map<string, Specified[]>();
  const whole = new Map<string, Compiled<string[]>[]>();
  for (const rule of rules) {
    const { tool, specifier, malformed } = parseRule(rule.text, rule.list);
    if (malformed) continue;
    if (specifier === undefined) addTo(whole, rule.list, { rule, pattern: tool.split('*') });
    else addTo(specified, `${rule.list} ${tool}`, { rule, specifier });
  }

  /** Compiles the rules of a list when it is first asked about, and works each answer out once. */
  function finder<P>(
    tool: string,
    compile: (specifier: string, rule: LayerRule) => P,
    literals: (pattern: P) => string[],
    answer: (text: string, candidatesFor: Candidates<P>) => LayerRule[],
  ): (list: Effect, text: string) => LayerRule[] {
    const answersOf = remembering((list: Effect) => {
      const rules = specified.get(`${list} ${tool}`) ?? [];
      const all = rules.map(({ rule, specifier }) => ({ rule, pattern: compile(specifier, rule) }));
      const candidatesFor = literalIndex(all, ({ pattern }) => literals(pattern));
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
    tool: (list, name) => matching(whole.get(list) ?? [], (pieces) => matchesPieces(pieces, name)),
    command: finder('Bash', commandPattern, ({ pieces }) => pieces.map(collapse), matchingCommands),
    path: (list, tool, path) => pathsFor(tool)(list, path),
    host: finder(
      'WebFetch',
      hostPattern,
      (labels) => labels.join('.').split('*'),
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
