import type { Effect } from '../../../model/rule.ts';
import { mcpName } from '../rule.ts';
import type { MatchContext } from './context.ts';
import { byRule, type Ruling } from './decision.ts';

/** `input` is `server__tool`. A rule names the tool, or its whole server. */
export function decideMcp(input: string, { rules }: MatchContext): Ruling {
  const name = mcpName(input.replace(/^mcp__/, ''));
  const [server] = name.split('__');
  const ruled = (list: Effect): Ruling | undefined =>
    byRule([...rules.tool(list, `mcp__${name}`), ...rules.tool(list, `mcp__${server}`)]);
  const unlisted: Ruling = { kind: 'unlisted', reason: 'no rule allows this tool', grant: `mcp__${name}` };
  return ruled('deny') ?? ruled('ask') ?? ruled('allow') ?? unlisted;
}
