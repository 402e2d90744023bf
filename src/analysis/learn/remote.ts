import { hostOf } from '../../engine/rules/matches.ts';
import type { Habit } from '../../model/history.ts';
import type { Rule } from '../../model/rule.ts';
import type { Grant } from './grant.ts';
import { namesReading, namesRisk } from './names.ts';

const PUBLIC_HOST = /^(?:[a-z\d-]+\.)+(?!(?:local|localhost|internal|lan|home|corp|arpa)$)[a-z]{2,}$/;
/** Anyone can read what is sent to these, or they lead on to any host. */
const OPEN_HOST =
  /webhook|requestbin|pipedream|ngrok|trycloudflare|pastebin|burpcollab|oast|(?:^|\.)(?:nip\.io|sslip\.io|bit\.ly|t\.co|tinyurl\.com|jina\.ai|httpbin\.org)$/;

/** For a fetch or an MCP call. Where a history does not say who let it run, it takes more than one use, or a reader. */
export function remoteGrant({ tool, input, times, approved, unprompted }: Habit): Grant | undefined {
  const grant = (pattern: string, reason: string): Grant => {
    const rule: Rule = { effect: 'allow', tool: tool === 'mcp' ? tool : 'fetch', pattern, reason };
    return {
      rule,
      asks: [],
      inner: rule,
      sample: { tool, input: tool === 'mcp' ? input : `https://${pattern}/` },
      relatives: [],
    };
  };
  const untold = times - approved - unprompted;
  if (tool === 'fetch') {
    const host = hostOf(input);
    const isWanted = approved > 0 || untold > (/^docs?\.|\.readthedocs\.io$/.test(host) ? 0 : 1);
    return isWanted && PUBLIC_HOST.test(host) && !OPEN_HOST.test(host)
      ? grant(host, 'a host that was fetched')
      : undefined;
  }
  const [, name] = /^[\w.-]+?__([\w.-]+)$/.exec(input) ?? [];
  // `query-docs` reads, but `query` may be any SQL.
  if (
    !name ||
    namesRisk(name.replace(/^query.docs$/, '')) ||
    (/(?:^|[_-])(?:run|code|navigate|fetch|request)(?:$|[_-])/.test(name) && !namesReading(name))
  )
    return undefined;
  return approved > 0 || (untold > 0 && namesReading(name)) ? grant(input, 'a tool that was used') : undefined;
}
