import { overlaps } from '../../engine/rules/compare.ts';
import type { Rule } from '../../model/rule.ts';
import type { GeminiConfig, GeminiRule } from './config.ts';
import { trustsServer } from './files.ts';

/** By `mcpName` or `mcp_SERVER_*`. Over ACP, such a rule is tried only after all the others. */
export const namesServer = ({ condition: { server = '*', tools } }: GeminiRule): boolean =>
  server !== '*' || tools.every((tool) => /^mcp_.+_\*$/.test(tool));

/** Why an ask on a server's tools does not prompt, whatever its priority. Ours always name their server. */
export function whyAskLapses(ask: Rule, { layers, servers, rules }: GeminiConfig, byServer = true): string | undefined {
  if (ask.tool !== 'mcp' || ask.effect !== 'ask') return undefined;
  const trusted = servers.find((server) => trustsServer(layers, server) && overlaps(ask, { ...ask, pattern: server }));
  if (trusted) return `mcpServers.${trusted}.trust skips every prompt`;
  const isTriedFirst = (rule: GeminiRule): boolean =>
    rule.effect === 'allow' &&
    !rule.skipped &&
    !namesServer(rule) &&
    rule.meaning.some((calls) => overlaps(calls, ask));
  const allow = byServer && ask.pattern !== '' ? rules.find(isTriedFirst) : undefined;
  return allow && `over ACP, the allow ${allow.text} in ${allow.file} is tried first`;
}
