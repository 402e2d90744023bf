import { resolve } from 'node:path';
import { isObject } from '../../../documents/json-value.ts';
import type { Json, JsonObject } from '../../../model/entry.ts';
import { matchesWildcard } from '../../../text/wildcard.ts';
import { fetchAnswers } from './hosts.ts';
import { keepOwnDenies } from './own-denies.ts';
import { pathAnswers } from './paths.ts';
import { type Answer, hits } from './rules.ts';
import { searchAnswers } from './search.ts';
import { shellAnswers } from './shell.ts';
import type { World } from './world.ts';

/** What Copilot sends to a `preToolUse` hook. */
export interface ToolUse {
  cwd: string;
  toolName: string;
  toolArgs?: Json;
}

function text(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  throw new TypeError('Copilot described this call in a way that the hook does not know');
}

/** Changing a file shows its lines, so the read rules apply too. */
const changeAnswers = (path: string, world: World, isNew: boolean): Answer[] => [
  ...pathAnswers('edit', path, world),
  ...(isNew ? [] : pathAnswers('read', path, world)),
];

function patchAnswers(patch: string, cwd: string, world: World): Answer[] {
  return patch.split('\n').flatMap((line) => {
    const [, action, path] = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)/s.exec(line.trim()) ?? [];
    return path ? changeAnswers(resolve(cwd, path.trim()), world, action !== 'Update File') : [];
  });
}

function grepAnswers({ paths, path, pattern, glob, output_mode }: JsonObject, cwd: string, world: World): Answer[] {
  const places = [paths ?? path ?? []].flat().map((place) => resolve(cwd, text(place)));
  // A glob brings ignored files back in.
  const search = { pattern: text(pattern), glob: glob ? text(glob) : undefined, ignoredToo: Boolean(glob) };
  return (places.length > 0 ? places : [cwd]).flatMap((place) => [
    ...pathAnswers('read', place, world),
    ...(output_mode === 'content' ? searchAnswers(place, search, world) : []),
  ]);
}

const MAX_TOOL_NAME = 64;

/** Copilot names a server's tool `server-tool`, with a dash for any odd character, and cuts a long name short. */
function isMcpTool(pattern: string, toolName: string): boolean {
  const name = (pattern.includes('__') ? pattern.replace('__', '-') : `${pattern}-*`).replace(/[^\w*-]/g, '-');
  const isCut = toolName.length >= MAX_TOOL_NAME && name.startsWith(toolName.slice(0, -4));
  return isCut || matchesWildcard(name.toLowerCase(), toolName.toLowerCase());
}

function answersTo({ cwd, toolName, toolArgs }: ToolUse, world: World): Answer[] {
  const args = isObject(toolArgs) ? toolArgs : {};
  switch (text(toolName)) {
    case 'bash':
      return shellAnswers(text(args.command), cwd, world);
    case 'powershell': {
      const line = text(args.command);
      // It is read as Bash, but its backslash separates folders and escapes nothing.
      return [...new Set([line, line.replaceAll('\\', '/')])].flatMap((form) => shellAnswers(form, cwd, world));
    }
    case 'view':
      return pathAnswers('read', resolve(cwd, text(args.path)), world);
    case 'create':
    case 'edit':
      return changeAnswers(resolve(cwd, text(args.path)), world, toolName === 'create');
    case 'apply_patch':
      return patchAnswers(text(args.input ?? toolArgs), cwd, world);
    case 'grep':
    case 'rg':
      return grepAnswers(args, cwd, world);
    case 'web_fetch':
      return fetchAnswers(text(args.url), world.rules);
    case 'web_search':
      return fetchAnswers('', world.rules);
  }
  if (toolName.includes('-')) return hits(world.rules, 'mcp', (all) => all.find((one) => isMcpTool(one, toolName)));
  // A tool of a later version may do anything to a file that it is given.
  return typeof args.path === 'string' ? changeAnswers(resolve(cwd, args.path), world, false) : [];
}

/** Undefined leaves the call to Copilot. Throws for a call that it cannot read. */
export function decide(use: ToolUse, world: World): Answer | undefined {
  const answers = answersTo(use, world);
  const answer = answers.find(({ effect }) => effect === 'deny') ?? answers[0];
  const { command, url } = isObject(use.toolArgs) ? use.toolArgs : {};
  return answer && keepOwnDenies(answer, String(command ?? url ?? ''), world);
}
