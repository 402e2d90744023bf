import { once, remembering } from '../../basics/remembering.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';
import { fitsInOrder } from '../../text/glob.ts';

/** In the order in which they must stand, since the last match wins. `mode` sets what no rule names. */
export const TIERS = ['mode', ...EFFECTS] as const;
export type Tier = 'mode' | Effect;

/** Where our rules go: the user's config, a repository's, or the environment of one run. */
export type KeyOwner = 'global' | 'repository' | 'run';

/** The tools whose calls have a command, path or address to match. */
export const BUILT_IN = ['bash', 'edit', 'read', 'webfetch', 'external_directory'];

const sameCharacter = (part: string, character: string): boolean => part === character || part === '?';

/** As OpenCode matches: `*` is any text, `?` is one character, and a final ` *` may also match nothing. */
export const fits = (pattern: string, text: string): boolean =>
  fitsInOrder(pattern, text, '*', sameCharacter) ||
  (pattern.endsWith(' *') && fitsInOrder(pattern.slice(0, -2), text, '*', sameCharacter));

/** The built-in tools that a key names: `bas?` is `bash`, and `*` is all of them. */
export const toolsNamedBy = remembering((key: string) => BUILT_IN.filter((tool) => fits(key, tool)));

/**
 * The key under `permission` that holds our rules of one tier for one tool.
 *
 * A plain `bash` would merge with the user's: it would replace their `"bash": "ask"` and take its position, whenever
 * they came to write one. Keys are wildcard patterns, so `bash *`, `bas?` and `bas? *` all name the same tool, merge
 * with nothing, and come last. Each owner has keys of its own, as they go on top of each other. An allow of an MCP
 * tool never gets a `?`, since that would widen it.
 */
export function keyOf(tool: string, tier: Tier, keyOwner: KeyOwner = 'repository'): string {
  const isBuiltIn = BUILT_IN.includes(tool);
  const isPlain = keyOwner === 'repository' || (tier === 'allow' && !isBuiltIn);
  // Not the first character of `bash`: `?as?` would name `task` too.
  const at = keyOwner === 'global' ? 1 : isBuiltIn ? 2 : 0;
  const name = isPlain ? tool : `${tool.slice(0, at)}${tool[at] === '*' ? '**' : '?'}${tool.slice(at + 1)}`;
  if (name.endsWith('*')) return name + '*'.repeat(TIERS.indexOf(tier) - 1);
  const wild = `${name.slice(0, -1)}?`;
  return { mode: name, allow: `${name} *`, ask: wild, deny: `${wild} *` }[tier];
}

const OWNERS: KeyOwner[] = ['global', 'repository', 'run'];
const ourKeys = once(
  () =>
    new Map(
      BUILT_IN.flatMap((tool) =>
        OWNERS.flatMap((owner) => EFFECTS.map((effect) => [keyOf(tool, effect, owner), tool])),
      ),
    ),
);

/** The built-in tool that a key of ours stands for. */
export const toolOfOurKey = (key: string): string | undefined => ourKeys().get(key);
