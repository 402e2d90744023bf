import { join, sep } from 'node:path';
import { shellForm } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';

/** The flags for an allow, and a rule for the hook that keeps them from granting more; or why there are none. */
export type Grant = { flags: string[]; hooked?: Rule } | { reason: string };

/** Copilot matches a program's name, and for these its first argument too. A longer prefix never matches. */
const COMMAND = /^(?:[\w.+-]+|(?:git|gh|npm|npx|yarn|pnpm|cargo|go|pip|poetry|dotnet|gradle|mvn) \w[\w.:-]*)$/;
/** A server with one of these names would be read as a whole kind of permission. */
const KINDS = /^(?:shell|write|read|url|memory)$/i;

const tools = (...names: string[]): Grant => ({ flags: names.map((name) => `--allow-tool=${name}`) });

function shellGrant(pattern: string): Grant {
  const form = shellForm(pattern);
  if (form.kind === 'all') return tools('shell');
  if (form.kind !== 'prefix' || !COMMAND.test(form.text)) {
    return { reason: 'Copilot can allow only a whole program, or a whole subcommand of git, npm and a few others' };
  }
  // The flag also lets `LD_PRELOAD=x program` run.
  const hooked: Rule = { effect: 'ask', tool: 'shell', pattern: `*=* ${pattern}` };
  return { ...tools(`shell(${form.text}:*)`), hooked };
}

function editGrant({ pattern, anchor = 'root' }: Rule, { checkout, home }: Snapshot): Grant {
  if (pattern === '') return tools('write');
  const base = { root: checkout, start: checkout, home, disk: '/' }[anchor];
  const path = join(base, pattern).replaceAll(sep, '/');
  if (/[^\p{L}\p{N} _.*/:-]/u.test(path) || base.includes('*')) {
    return { reason: "Copilot's flag might read a character of this path as a wildcard" };
  }
  return path.endsWith('/**') ? tools(`write(${path})`) : tools(`write(${path})`, `write(${path}/**)`);
}

export function grantOf(rule: Rule, snapshot: Snapshot): Grant {
  const { tool, pattern } = rule;
  if (tool === 'shell') return shellGrant(pattern);
  if (tool === 'edit') return editGrant(rule, snapshot);
  if (tool === 'read') return { reason: 'Copilot reads its own folder unprompted, and another only with --add-dir' };
  if (tool === 'fetch') {
    if (pattern.startsWith('*.')) return { reason: "Copilot's flag for subdomains would allow the domain itself too" };
    return { flags: [pattern ? `--allow-url=${pattern}` : '--allow-all-urls'] };
  }
  const [server = '', ...name] = pattern.split('__');
  if (server === '' || KINDS.test(server)) return { reason: 'Copilot cannot allow these MCP tools and no others' };
  return tools(name.length > 0 ? `${server}(${name.join('__')})` : server);
}
