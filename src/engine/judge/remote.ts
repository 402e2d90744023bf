import type { McpNaming, Objection } from '../../model/hook.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { hostOf, matcherFor, wildcardsOf } from '../rules/matches.ts';
import { limitsOn, type Scene } from './scene.ts';
import { meets, quoted } from './wording.ts';

export function fetchObjections(url: string, scene: Scene): Objection[] {
  const rules = scene.recordsAt().flatMap((record) => limitsOn('fetch', record));
  if (rules.length === 0) return [];
  const host = hostOf(url);
  return rules
    .filter(matcherFor({ tool: 'fetch', input: url }, { ...scene, roots: [] }))
    .map((rule) => meets(host ? `Fetching from ${quoted(host)}` : 'Using the web', rule));
}

/** Each CLI puts a character of its own in place of a dot or a space in a name. */
const folded = (name: string): string => name.toLowerCase().replace(/[^a-z\d*]/g, '_');

export function mcpObjections(name: string, naming: McpNaming | undefined, scene: Scene): Objection[] {
  const { separator = '__', kept } = naming ?? {};
  const called = folded(name);
  const fits = (wildcard: string): boolean => {
    const spelled = folded(wildcard.replace('__', separator));
    return matchesWildcard(spelled, called) || (kept !== undefined && spelled.startsWith(called.slice(0, kept)));
  };
  return scene
    .recordsAt()
    .flatMap((record) => limitsOn('mcp', record).filter((rule) => wildcardsOf(rule).some(fits)))
    .map((rule) => meets(`The tool ${quoted(name)}`, rule));
}
