import { join, posix } from 'node:path';
import { effectsOf } from '../../engine/effects/index.ts';
import { wildcardsOf } from '../../engine/rules/matches.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { SCRIPTS_LAYOUT, SKILLS_LAYOUT, WITHHELD } from '../../policy/git-paw.ts';
import { matchesWildcard } from '../../text/wildcard.ts';

export const namesHelper = (pattern: string): boolean => /\.git-paw\/|\*\/?(?:sweep|docs-fetch)\.sh/.test(pattern);

/** The file name of each script that a pattern runs, with a wildcard for its first argument. */
function scriptCalls(pattern: string, { cwd, home }: Snapshot): { name: string; argument: string }[] {
  const { runs, files } = effectsOf(pattern, { cwd, home });
  return files.flatMap(({ access, word, run }) => {
    const words = runs[run]?.words ?? [];
    const argument = word.endsWith('*') ? '*' : (words[words.indexOf(word) + 1] ?? '');
    return access === 'run' ? { name: posix.basename(word).replaceAll('*', ''), argument } : [];
  });
}

/** Gives the helper subcommands that an allow covers and `--allowlist` withholds, such as `sweep.sh approve`. */
export function withheldFinder(snapshot: Snapshot): (allow: Rule) => string[] {
  const helpers = [SCRIPTS_LAYOUT, SKILLS_LAYOUT].flatMap((layout) =>
    WITHHELD.map(({ helper, subcommands }) => {
      const path = layout[helper];
      const spellings = [path, `./${path}`, `${snapshot.root}/${path}`];
      return {
        name: posix.basename(path),
        subcommands,
        calls: ['', 'bash ', 'sh '].flatMap((shell) => spellings.map((spelling) => shell + spelling)),
        isPresent: snapshot.worktrees.some((folder) => snapshot.disk.stat(join(folder, path))),
      };
    }),
  );
  // Where there are no helpers, `./*` has nothing to do with them.
  const present = helpers.filter(({ isPresent }) => isPresent);
  const presentCalls = present.flatMap(({ calls }) => calls);
  const initials = new Set(['', '*', ...presentCalls.map((call) => call.charAt(0))]);
  return (allow) => {
    if (allow.tool !== 'shell') return [];
    const isNamed = allow.pattern.includes('.git-paw') || namesHelper(allow.pattern);
    if (!isNamed && !initials.has(allow.pattern.charAt(0))) return [];
    const [wildcard = ''] = wildcardsOf(allow);
    const [head = ''] = wildcard.split('*', 1);
    const mayStart = (call: string): boolean => call.startsWith(head) || head.startsWith(call);
    if (!isNamed && !presentCalls.some(mayStart)) return [];
    const named = isNamed ? scriptCalls(allow.pattern, snapshot) : [];
    return (isNamed ? helpers : present).flatMap(({ name, subcommands, calls }) => {
      const starts = calls.filter(mayStart);
      const isCovered = (subcommand: string): boolean =>
        named.some((call) => call.name === name && matchesWildcard(call.argument, subcommand)) ||
        starts.some((call) => ['', ' 1'].some((rest) => matchesWildcard(wildcard, `${call} ${subcommand}${rest}`)));
      return subcommands.filter(isCovered).map((subcommand) => `${name} ${subcommand}`);
    });
  };
}
