import type { HookAnswer } from '../../model/call.ts';
import type { Search } from '../../model/effects.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Access, Switches, ToolUse } from '../../model/hook.ts';
import type { Place } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';

/** How one CLI talks to a hook. It is part of the hook's program, so it imports next to nothing. */
export interface Dialect {
  title: string;
  /** Undefined for a call that is not this CLI's. Throws for one that it cannot read. */
  useOf(payload: JsonObject, process: Pick<Place, 'cwd' | 'env'>): ToolUse | undefined;
  reply(answer: HookAnswer): string;
  /**
   * - prompts: the hook's ask prompts
   * - prompts-again: it does, but the CLI has shown its own prompt by then
   * - cannot: it is ignored or hangs, so only the CLI's own ask rules can prompt
   */
  asking: 'prompts' | 'prompts-again' | 'cannot';
  /** The neutral name of `ToolUse.mode`. */
  modes?: Record<string, Mode>;
  /** Why an ask must become a deny for this call, as a sentence. */
  objectsToAsk?(use: ToolUse, place: Place): string | undefined;
  /** It prompts once for each hook that asks, and gives them all the same payload. */
  promptsPerHook?: boolean;
  switches: Switches;
  grantsScripts?: boolean;
  looseAllows?: boolean;
}

export const REASON_PREFIX = 'git setup-cli: ';

export function text(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  throw new TypeError('the call is described in a way that the hook does not know');
}

export const textsIn = (...values: (Json | undefined)[]): string[] =>
  values.flat().filter((value): value is string => typeof value === 'string' && value !== '');

export const accessTo = (tool: 'shell' | 'edit' | 'write' | 'read' | 'fetch', input: Json | undefined): Access[] => [
  { tool, input: text(input) },
];

/** For a tool that has no row: it may at least show a file that it is given. */
export const namedFiles = (args: JsonObject): Access[] =>
  textsIn(args.file_path, args.filePath, args.path, args.inputPath).map((input) => ({ tool: 'read', input }));

/** A resource counts as one more tool of its server. */
export const resourceOf = (server: Json | undefined): Access[] =>
  textsIn(server).map((name) => ({ tool: 'mcp', input: `${name}__read_resource` }));

/** A search tool, which is ripgrep in every CLI. `!x` among `globs` leaves files out. */
export function searchOf(folder: Json | undefined, globs: string[], query: Partial<Search>): Access {
  const include = globs.filter((glob) => !glob.startsWith('!'));
  const exclude = globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : []));
  // A glob brings ignored files back in.
  const usual = { syntax: 'extended', ignoreCase: false, hidden: true, ignored: include.length > 0 } as const;
  return { tool: 'search', folder: textsIn(folder)[0] ?? '.', include, exclude, ...usual, ...query };
}

/** The files of an `apply_patch` text. */
export function patchAccesses(patch: Json | undefined): Access[] {
  return text(patch)
    .split('\n')
    .flatMap((line) => {
      const [, action, path] = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)/s.exec(line.trim()) ?? [];
      return path ? { tool: action === 'Update File' ? 'edit' : 'write', input: path.trim() } : [];
    });
}

/** Claude Code's shape, which Codex and Qwen Code took over. */
export const preToolUseReply = ({ effect, reason }: HookAnswer): string =>
  JSON.stringify({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: effect,
      permissionDecisionReason: REASON_PREFIX + reason,
    },
  });
