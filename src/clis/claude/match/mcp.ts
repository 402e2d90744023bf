import type { Effect } from '../../../model/rule.ts';
import { mcpName } from '../rule.ts';
import type { Context } from './context.ts';
import { byRule, type Decision } from './decision.ts';

/** `input` is `server__tool`. A rule names the tool, or its whole server. */
export function decideMcp(input: string, { rules }: Context): Decision {
  const name = mcpName(input.replace(/^mcp__/, ''));
  const [server] = name.split('__');
  const ruled = (list: Effect): Decision | undefined =>
    byRule([...rules.tool(list, `mcp__${name}`), ...rules.tool(list, `mcp__${server}`)]);
  const unlisted: Decision = { kind: 'unlisted', reason: 'no rule allows this tool', grant: `mcp__${name}` };
  return ruled('deny') ?? ruled('ask') ?? ruled('allow') ?? unlisted;
}
