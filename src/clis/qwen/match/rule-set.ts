import { groupBy } from '../../../basics/collections.ts';
import { remembering } from '../../../basics/remembering.ts';
import { followLinks, leadsTo } from '../../../engine/places.ts';
import type { Place } from '../../../model/place.ts';
import { fitsInOrder, isPlain, nameMatches, plainRunsOf } from '../../../text/glob.ts';
import { literalIndex } from '../../../text/literal-index.ts';
import { matchesPieces } from '../../../text/wildcard.ts';
import type { QwenRule } from '../rules.ts';
import { ruleToolsFor, SHELL } from '../tools.ts';
import { alternativesOf, commandForms, hostOf, matchesMcp, resolvedGlob } from './patterns.ts';

/** One way in which a rule can match. */
interface Form {
  rule: QwenRule;
  literals: string[];
  test(subject: string): boolean;
}

export interface RuleSet {
  /** The strictest rule that matches a command's text, a path, a host or an MCP tool's name. */
  find(tool: string, subject: string): QwenRule | undefined;
  /** The first ask, or else deny, on a tool, whatever it names. */
  anyRestriction(tool: string): QwenRule | undefined;
}

function pathForms(rule: QwenRule, place: Place): Form[] {
  // We do not follow `!(x)` and its kin, and read them so that the call runs.
  const globs = alternativesOf(resolvedGlob(rule.specifier, place)).map((glob) =>
    rule.effect === 'allow' ? glob.replace(/[!?*+]\([^()]*\)/g, '*') : glob,
  );
  const real = (glob: string): string => {
    const names = glob.split('/');
    const plain = names.findIndex((name) => !isPlain(name));
    const rest = plain < 0 ? [] : names.splice(plain);
    return [followLinks(names.join('/'), place.disk).replaceAll('\\', '/'), ...rest].join('/');
  };
  return [...new Set(rule.effect === 'allow' ? globs : [...globs, ...globs.map(real)])].map((glob) => {
    const names = glob.split('/');
    return {
      rule,
      literals: names.flatMap(plainRunsOf),
      test: (path) => fitsInOrder(names, path.split('/'), '**', nameMatches),
    };
  });
}

function formsOf(rule: QwenRule, place: Place): Form[] {
  const { tool, specifier } = rule;
  if (tool.startsWith('mcp__'))
    return specifier ? [] : [{ rule, literals: [], test: (name) => matchesMcp(tool, name) }];
  if (specifier === '') return [{ rule, literals: [], test: () => true }];
  if (tool === SHELL) {
    return commandForms(specifier)
      .map((form) => form.split('*'))
      .map((pieces) => ({ rule, literals: pieces, test: (text) => matchesPieces(pieces, text) }));
  }
  if (tool !== 'web_fetch') return pathForms(rule, place);
  const host = hostOf(specifier);
  return [{ rule, literals: [host], test: (it) => it === host || it.endsWith(`.${host}`) }];
}

export function ruleSetOf(rules: QwenRule[], place: Place): RuleSet {
  const byTool = groupBy(rules, ({ tool }) => (tool.startsWith('mcp__') ? 'mcp' : tool));
  const rulesFor = (tool: string): QwenRule[] => ruleToolsFor(tool).flatMap((name) => byTool.get(name) ?? []);
  const indexFor = remembering((tool: string) =>
    literalIndex(
      rulesFor(tool).flatMap((rule) => formsOf(rule, place)),
      ({ literals }) => literals,
    ),
  );
  const matching = (tool: string, subject: string): QwenRule[] =>
    indexFor(tool)(subject).flatMap(({ rule, test }) => (test(subject) ? rule : []));

  return {
    find(tool, subject) {
      if (!ruleToolsFor(tool).some((name) => byTool.has(name))) return undefined;
      const isPath = tool !== SHELL && tool !== 'web_fetch' && tool !== 'mcp';
      const slashed = (path: string): string => (isPath ? path.replaceAll('\\', '/') : path);
      const real = isPath ? leadsTo(subject, place) : subject;
      // An ask or deny also holds where a link leads.
      const linked = real === subject ? [] : matching(tool, slashed(real)).filter(({ effect }) => effect !== 'allow');
      return [...matching(tool, slashed(subject)), ...linked].sort((a, b) => b.precedence - a.precedence)[0];
    },
    anyRestriction: (tool) =>
      rulesFor(tool).find(({ effect }) => effect === 'ask') ?? rulesFor(tool).find(({ effect }) => effect === 'deny'),
  };
}
