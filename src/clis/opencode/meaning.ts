import { isAbsolute } from 'node:path';
import type { Place } from '../../model/place.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { within } from '../../text/path.ts';
import type { Meaning } from '../common/meaning.ts';
import { BUILT_IN, toolOfOurKey, toolsNamedBy } from './keys.ts';

type Reach = Pick<Rule, 'tool' | 'pattern' | 'anchor'> & { partial?: boolean };

/** Why a pattern can never match, with the pattern that would and, where that only comes close, what was meant. */
interface Dead {
  why: string;
  meant?: string;
  reach?: Reach;
}

export const textOf = (key: string, pattern: string): string => `${toolOfOurKey(key) ?? key}: ${pattern}`;

/** Tools that no neutral rule names. */
const OTHER_TOOLS = [
  'glob',
  'grep',
  'list',
  'task',
  'todowrite',
  'todoread',
  'question',
  'websearch',
  'codesearch',
  'lsp',
  'doom_loop',
  'skill',
  'plan_enter',
  'plan_exit',
  'external_directory',
];

/** Names that OpenCode never asks under, with the one that it does. */
const MISNAMED = new Map(
  Object.entries({
    write: 'edit',
    patch: 'edit',
    apply_patch: 'edit',
    multiedit: 'edit',
    shell: 'bash',
    fetch: 'webfetch',
    web_fetch: 'webfetch',
  }),
);

/** A `*` crosses slashes: `*.env` is any such file at any depth, and `a/*` is all that is in `a`. */
function pathReach(tool: 'edit' | 'read', pattern: string): Reach {
  const outside = /^\.\.\/\*(?=[^*])/.exec(pattern);
  const names = pattern.slice(outside?.[0].length).replaceAll('[', '\\[').replace(/\*+/g, '*').split('/');
  const glob = names
    .map((name, index) =>
      name === '*' ? (index === names.length - 1 ? '**' : '*/**') : name.startsWith('*') ? `**/${name}` : name,
    )
    .join('/');
  if (outside) return { tool, anchor: 'disk', pattern: `**/${glob.replace(/^\//, '')}`, partial: true };
  return pattern.startsWith('../') ? { tool: 'native', pattern: textOf(tool, pattern) } : { tool, pattern: glob };
}

function urlReach(pattern: string): Reach {
  const [, scheme, host, rest] = /^(\*|https?)(?::\/\/|@)((?:\*\.)?[\w.-]+)(.*)$/s.exec(pattern) ?? [];
  const isWhole = scheme === '*' && rest === '*' && !pattern.startsWith('*@');
  return { tool: 'fetch', pattern: host ?? '', partial: !isWhole };
}

/** OpenCode joins a server and a tool with `_`, so only the configured names tell where one ends. */
function mcpReach(name: string, servers: string[]): Reach | undefined {
  const server =
    servers.find((known) => name.startsWith(`${known.replace(/[^\w-]/g, '_')}_`) || name === `${known}*`) ??
    /^([\w?-]+?)_/.exec(name)?.[1];
  if (server === undefined) return undefined;
  const tool = name.slice(server.length + 1);
  return { tool: 'mcp', pattern: tool === '' || tool === '*' ? server : `${server}__${tool}` };
}

function reachesOf(key: string, pattern: string, servers: string[]): Reach[] {
  const isAll = /^\*+$/.test(pattern);
  const native: Reach = { tool: 'native', pattern: textOf(key, pattern) };
  const builtIn = toolsNamedBy(key).map((name): Reach => {
    if (name === 'external_directory') return { tool: 'native', pattern: textOf(name, pattern) };
    const tool = name === 'bash' ? 'shell' : name === 'webfetch' ? 'fetch' : (name as 'edit' | 'read');
    if (isAll) return { tool, pattern: '' };
    if (tool === 'shell') return { tool, pattern: pattern.replace(/[*?]+/g, '*'), partial: pattern.includes('?') };
    return tool === 'fetch' ? urlReach(pattern) : pathReach(tool, pattern);
  });
  const name = key.replace(/ \*$/, '').replace(/\*+/g, '*');
  if (name === '*' && isAll) return [...builtIn, { tool: 'mcp', pattern: '' }];
  if (builtIn.length > 0) return builtIn;
  return [(isAll && !OTHER_TOOLS.includes(name) && mcpReach(name, servers)) || native];
}

export const ONE_COMMAND = 'OpenCode matches each command of a line by itself';

/** `curl * | sh`, but not `grep "a | b"`. */
export const joinsCommands = (pattern: string): boolean =>
  / \|\|? | && |\|[ *]?(?:ba|z)?sh\b/.test(pattern) && !/["'(`]/.test(pattern);

export function deadCommand(pattern: string): Dead | undefined {
  // `npm run test:*` names scripts, and works.
  if (/^(?:[\w./-]+|(?:git|gh|docker|kubectl|cargo|go|terraform|pip|npm) [\w-]+|.* -[\w-]+):\*$/.test(pattern)) {
    return { why: 'OpenCode takes the colon for part of the command', meant: pattern.replace(/:\*$/, ' *') };
  }
  if (/^(?:cd|pushd|popd|export|unset|declare)(?: |$)/.test(pattern))
    return { why: 'OpenCode matches no rule against this shell command' };
  // With a star in front it can still match a script in quotes.
  return joinsCommands(pattern) && !pattern.startsWith('*') ? { why: ONE_COMMAND } : undefined;
}

function deadPath(tool: 'edit' | 'read', pattern: string, { checkout, home }: Place): Dead | undefined {
  const why = 'OpenCode matches a path from the top of the checkout';
  if (pattern.startsWith('./')) return { why: `${why}, with no "./"`, meant: pattern.slice(2) };
  if (/[^/]\/$/.test(pattern) && !isAbsolute(pattern)) return { why: 'no path ends in a slash', meant: `${pattern}*` };
  if (!isAbsolute(pattern)) return undefined;
  const [inside, atHome] = [checkout && within(checkout, pattern), within(home, pattern)];
  if (inside) return { why: `${why}, never an absolute one`, meant: inside };
  const rest = atHome ?? pattern.slice(1);
  const reach: Reach = { ...pathReach(tool, rest), anchor: atHome === undefined ? 'disk' : 'home' };
  return { why: `${why}, never an absolute one`, meant: `../*${rest}`, reach };
}

/** `pattern` has the home folder filled in. */
export function meaningOf(key: string, pattern: string, effect: Effect, servers: string[], place: Place): Meaning {
  const rulesOf = (reaches: Reach[]): Rule[] =>
    reaches.map(({ partial, ...reach }) => ({ effect, ...reach, ...(reach.tool === 'native' && { cli: 'opencode' }) }));
  const dead = (why: string, tool: string, meant?: string, reach?: Reach): Meaning => {
    const reaches = meant === undefined ? [] : reachesOf(tool, meant, servers);
    // An allow must not be repaired into a wider one.
    const isClear = meant !== undefined && (effect !== 'allow' || !reaches.some(({ partial }) => partial));
    return {
      meaning: [],
      dead: { why, ...(isClear && { spellings: [textOf(tool, meant)], meant: rulesOf(reach ? [reach] : reaches) }) },
    };
  };
  const lower = key.toLowerCase();
  const proper = MISNAMED.get(lower) ?? (lower !== key && BUILT_IN.includes(lower) ? lower : undefined);
  if (proper) {
    const why = `OpenCode knows this permission only as "${proper}"`;
    // The pattern may be wrong too, as in "write": {"/data/**": "deny"}.
    const renamed = meaningOf(proper, pattern, effect, servers, place);
    return renamed.dead ? { ...renamed, dead: { ...renamed.dead, why } } : dead(why, proper, pattern);
  }
  // As in Claude Code's `mcp__tracker__list`.
  if (/^mcp(?:$|_)/.test(key) && !servers.some((name) => name.startsWith('mcp'))) {
    const why = 'OpenCode names an MCP tool SERVER_TOOL, with no "mcp" before it';
    const [, server, tool = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(key) ?? [];
    const names = server ? [`${server}_${tool}`] : /^mcp_*\*?$/.test(key) ? servers.map((name) => `${name}_*`) : [];
    const meant = rulesOf(names.flatMap((name) => reachesOf(name, pattern, servers)));
    const spellings = names.map((name) => textOf(name, pattern));
    return { meaning: [], dead: { why, ...(names.length > 0 && { spellings, meant }) } };
  }
  const found =
    key === 'bash'
      ? deadCommand(pattern)
      : key === 'edit' || key === 'read'
        ? deadPath(key, pattern, place)
        : undefined;
  if (found) return dead(found.why, key, found.meant, found.reach);
  const reaches = reachesOf(key, pattern, servers);
  return { meaning: rulesOf(reaches), ...(reaches.some(({ partial }) => partial) && { partial: true }) };
}
