import { join, posix } from 'node:path';
import { SCRIPTS_LAYOUT, SKILLS_LAYOUT, WITHHELD } from '../../../policy/git-paw.ts';
import { matchesPieces } from '../../../text/wildcard.ts';
import { commandPattern, matchesCommand } from '../match/command-pattern.ts';
import type { Survey, Surveyed } from './survey.ts';

export const namesHelper = (specifier: string): boolean => /\.git-paw\/|\*\/?(?:sweep|docs-fetch)\.sh/.test(specifier);

/** What may stand before a script that runs: assignments, wrappers, a shell and its options, but not `cat` or `-n`. */
const RUNS =
  /^(?:\w+=\S*|-(?!n$)\S*|\d+\w?|\*|env|exec|command|timeout|nice|nohup|time|sudo|xargs|source|\.|(?:\S*\/)?(?:ba|z|da)?sh)$/;

/** The rule's own text, up to and with each place where it runs this script, and what follows. */
function ownCalls(specifier: string, name: string): [call: string, next: string][] {
  const words = specifier.replace(/:\*$/, ' *').split(/[ \t]+/, 200);
  let running = true;
  return words.flatMap((word, at): [string, string][] => {
    const [, path] = /^(.*\.sh)["']?\*?$/s.exec(word) ?? [];
    const isCall = running && path !== undefined && /[^/*"']*$/.exec(path.slice(-40))?.[0] === name;
    running = /^(?:&&|\|\|?)$|;$/.test(word) || (running && RUNS.test(word));
    const call = [...words.slice(0, at), word].join(' ').replaceAll('*', '');
    return isCall ? [[call, words[at + 1]?.replace(/["']|;$/g, '') ?? '']] : [];
  });
}

/** For each allow that covers any, the withheld subcommands, such as `sweep.sh approve`. */
export function withheldIn({ live, snapshot }: Survey): Map<Surveyed, string[]> {
  const targets = [SCRIPTS_LAYOUT, SKILLS_LAYOUT].flatMap((layout) =>
    WITHHELD.map(({ helper, subcommands }) => {
      const path = layout[helper];
      const spellings = [path, `./${path}`, `${snapshot.root}/${path}`];
      return {
        name: posix.basename(path),
        subcommands,
        calls: ['', 'bash ', 'sh '].flatMap((shell) => spellings.map((spelling) => shell + spelling)),
        present: snapshot.worktrees.some((folder) => snapshot.disk.stat(join(folder, path))),
      };
    }),
  );
  const found = new Map<Surveyed, string[]>();
  for (const rule of live) {
    const { list, tool, specifier = '*' } = rule;
    if (list !== 'allow' || tool !== 'Bash') continue;
    const named = namesHelper(specifier) || specifier.includes('.git-paw');
    if (!named && !(/^(?:[*./]|b|sh?\b)/.test(specifier) && specifier.includes('*'))) continue;
    const pattern = commandPattern(specifier);
    const covered = targets.flatMap(({ name, subcommands, calls, present }) => {
      // Where there are no helpers, `Bash(./*)` has nothing to do with them.
      if (!named && !present) return [];
      const own = named ? ownCalls(specifier, name) : [];
      const [head = ''] = pattern.pieces;
      const starts = [...calls, ...own.map(([call]) => call)].filter(
        (call) => call.startsWith(head) || head.startsWith(call),
      );
      const covers = (subcommand: string): boolean =>
        own.some(([, next]) => matchesPieces(next.split('*'), subcommand)) ||
        starts.some((call) => ['', ' 1'].some((rest) => matchesCommand(pattern, `${call} ${subcommand}${rest}`)));
      return subcommands.filter(covers).map((subcommand) => `${name} ${subcommand}`);
    });
    if (covered.length > 0) found.set(rule, [...new Set(covered)]);
  }
  return found;
}
