import { addTo } from '../../../basics/collections.ts';
import type { Effect } from '../../../model/rule.ts';
import { literalIndex } from '../../../text/literal-index.ts';
import { matchesPieces } from '../../../text/wildcard.ts';
import type { LayerRule } from '../layers.ts';
import { parseRule } from '../rule.ts';
import { collapse, commandPattern, matchesCommand } from './command-pattern.ts';
import { hostPattern, matchesHost } from './host-pattern.ts';
import { comparable, matchDepths, type PathPattern, pathLiterals, pathPattern } from './path-pattern.ts';

/** Each question gives the matching rules of one list, in their given order. */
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

/** As in gitignore: at each depth the last match counts, and nothing inside a matched folder can be taken back. */
function uncancelled(matches: (Compiled<PathPattern> & { depths: number[] })[]): LayerRule[] {
  const cancelled = new Map<LayerRule['layer'], Set<number>>();
  const kept: LayerRule[] = [];
  for (const { rule, pattern, depths } of matches.toReversed()) {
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

  function finder<P>(
    compile: (specifier: string, rule: LayerRule) => P,
    literals: (pattern: P) => string[],
  ): (list: Effect, tool: string, text: string) => Compiled<P>[] {
    const indexes = new Map<string, (text: string) => Compiled<P>[]>();
    return (list, tool, text) => {
      const key = `${list} ${tool}`;
      let index = indexes.get(key);
      if (!index) {
        const all = (specified.get(key) ?? []).map(({ rule, specifier }) => ({
          rule,
          pattern: compile(specifier, rule),
        }));
        index = literalIndex(all, ({ pattern }) => literals(pattern));
        indexes.set(key, index);
      }
      return index(text);
    };
  }
  const commands = finder(commandPattern, ({ pieces }) => pieces.map(collapse));
  const paths = finder(
    (text, { list, layer }) => pathPattern(text, list, { cwd, home, anchor: layer.anchor }),
    pathLiterals,
  );
  const hosts = finder(hostPattern, (labels) => labels.join('.').split('*'));
  const matching = <P>(candidates: Compiled<P>[], matches: (pattern: P) => boolean): LayerRule[] =>
    candidates.filter(({ pattern }) => matches(pattern)).map(({ rule }) => rule);

  return {
    tool: (list, name) => matching(whole.get(list) ?? [], (pieces) => matchesPieces(pieces, name)),
    command(list, text) {
      const collapsed = collapse(text);
      return matching(commands(list, 'Bash', collapsed), (pattern) => matchesCommand(pattern, text, collapsed));
    },
    path(list, tool, path) {
      const text = comparable(path);
      return uncancelled(
        paths(list, tool, text).map((found) => ({ ...found, depths: matchDepths(found.pattern, text) })),
      );
    },
    host: (list, host) => matching(hosts(list, 'WebFetch', host), (pattern) => matchesHost(pattern, host)),
  };
}

/** Several sets as one, with only the rules that `keep` accepts. No index is built again. */
export const joinSets = (sets: RuleSet[], keep: (rule: LayerRule) => boolean = () => true): RuleSet => ({
  tool: (...question) => sets.flatMap((set) => set.tool(...question)).filter(keep),
  command: (...question) => sets.flatMap((set) => set.command(...question)).filter(keep),
  path: (...question) => sets.flatMap((set) => set.path(...question)).filter(keep),
  host: (...question) => sets.flatMap((set) => set.host(...question)).filter(keep),
});
