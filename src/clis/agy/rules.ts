import { join, posix, sep } from 'node:path';
import { shellForm } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { regexQuote } from '../../text/quote.ts';
import { type Spelled, type SpelledLists, spellRules } from '../common/plan-only.ts';

export const TITLE = 'Antigravity';

/** The value of `agentMode` for each mode that has one. */
export const AGENT_MODES: Partial<Record<Mode, string>> = {
  default: '',
  acceptEdits: 'accept-edits',
  plan: 'plan',
  auto: 'auto',
};

type Folders = Pick<Snapshot, 'root' | 'checkout' | 'home'>;

export const settingsFile = (home: string): string => join(home, '.gemini/antigravity-cli/settings.json');

/** A plain `command(x)` is always a prefix of whole words. That is stricter for an ask or deny, and wider for a grant. */
function command({ effect, pattern }: Rule): Spelled {
  const form = shellForm(pattern);
  if (form.kind === 'all') return { values: ['command(*)'] };
  if (effect === 'allow' && form.kind !== 'prefix') return { gap: 'Antigravity grants only by prefix, which is wider' };
  if (form.kind !== 'glob' && !form.text.startsWith('regex:')) return { values: [`command(${form.text})`] };
  // Documented as one regex a word, and reported to match a whole line too. This spelling suits both.
  const regex = pattern.split(/\*+/).map(regexQuote).join('.*');
  const partial = form.kind === 'glob' && /\*[^*]/.test(pattern);
  const gap = partial ? 'it is written as a regex, in which a * may cover only one word' : undefined;
  return { values: [`command(regex:${regex})`], gap };
}

/** Antigravity takes a file or a whole folder, and no glob. */
function files({ effect, tool, pattern, anchor = 'root' }: Rule, { root, checkout, home }: Folders): Spelled {
  const spelled = (paths: string[]): string[] =>
    paths.map((path) => `${tool === 'read' ? 'read' : 'write'}_file(${path})`);
  if (pattern === '') return { values: spelled(['*']) };
  const glob = pattern.replace(/(?:^|\/)\*\*$/, '');
  const anyDepth = effect !== 'allow' && glob.startsWith('**/');
  const escaped = anyDepth ? glob.slice('**/'.length) : glob;
  if (/[*?[]/.test(escaped.replace(/\\./g, ''))) return { gap: 'Antigravity has no wildcards in paths' };
  const path = escaped.replace(/\\(.)/g, '$1');
  const bases = anchor === 'home' ? [home] : anchor === 'disk' && !anyDepth ? ['/'] : [root, checkout];
  const absolute = bases.map((base) => posix.join(base.replaceAll(sep, '/'), path));
  // A relative path holds in every workspace: right for an ask or deny, which must reach worktrees, but not for a grant.
  const relative = effect !== 'allow' && bases.length > 1 && path !== '' ? [path] : [];
  const gap = anyDepth ? 'it is written for the top folder only, as Antigravity has no wildcards in paths' : undefined;
  return { values: spelled([...relative, ...absolute]), gap };
}

/** A host always covers its subdomains. */
function host({ effect, pattern }: Rule, granted: ReadonlySet<string>): Spelled {
  const name = pattern.replace(/^\*\./, '') || '*';
  if (effect !== 'allow') return { values: [`read_url(${name})`, `execute_url(${name})`] };
  if (pattern === '' || (granted.has(name) && granted.has(`*.${name}`))) return { values: [`read_url(${name})`] };
  return { gap: 'Antigravity grants a host only together with its subdomains, which is wider' };
}

function mcp({ pattern }: Rule): Spelled {
  const target = pattern === '' ? '*' : pattern.includes('__') ? pattern.replace('__', '/') : `${pattern}/*`;
  return { values: [`mcp(${target})`] };
}

export function permissions(rules: readonly Rule[], folders: Folders): SpelledLists {
  const hosts = rules.filter(({ effect, tool }) => effect === 'allow' && tool === 'fetch');
  const granted = new Set(hosts.map(({ pattern }) => pattern));
  return spellRules(rules, (rule) => {
    if (rule.tool === 'shell') return command(rule);
    if (rule.tool === 'fetch') return host(rule, granted);
    return rule.tool === 'mcp' ? mcp(rule) : files(rule, folders);
  });
}
