import { join, posix } from 'node:path';
import { SCRIPTS_LAYOUT, SKILLS_LAYOUT, WITHHELD } from '../../../policy/git-paw.ts';
import { matchesWildcard } from '../../../text/wildcard.ts';
import { commandPattern, matchesCommand } from '../match/command-pattern.ts';
import type { Survey, Surveyed } from './survey.ts';

export const namesHelper = (specifier: string): boolean => /\.git-paw\/|\*\/?(?:sweep|docs-fetch)\.sh/.test(specifier);

/** What may stand before a script that runs: assignments, wrappers, a shell and its options, but not `cat` or `-n`. */
const RUNS =
  /^(?:\w+=\S*|-(?!n$)\S*|\d+\w?|\*|env|exec|command|timeout|nice|nohup|time|sudo|xargs|source|\.|(?:\S*\/)?(?:ba|z|da)?sh)$/;

interface Call {
  /** The script's file name. */
  name: string | undefined;
  /** The rule's own text, up to and with the script. */
  call: string;
  next: string;
}

/** Each place where a rule runs a shell script. */
function scriptCalls(specifier: string): Call[] {
  const words = specifier.replace(/:\*$/, ' *').split(/[ \t]+/, 200);
  let running = true;
  return words.flatMap((word, at): Call | [] => {
    const path = running ? /^(.*\.sh)["']?\*?$/s.exec(word)?.[1] : undefined;
    running = /^(?:&&|\|\|?)$|;$/.test(word) || (running && RUNS.test(word));
    if (path === undefined) return [];
    return {
      name: /[^/*"']*$/.exec(path.slice(-40))?.[0],
      call: words
        .slice(0, at + 1)
        .join(' ')
        .replaceAll('*', ''),
      next: words[at + 1]?.replace(/["']|;$/g, '') ?? '',
    };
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
    const [head = ''] = pattern.pieces;
    const scripts = named ? scriptCalls(specifier) : [];
    const covered = targets.flatMap(({ name, subcommands, calls, present }) => {
      // Where there are no helpers, `Bash(./*)` has nothing to do with them.
      if (!named && !present) return [];
      const own = scripts.filter((script) => script.name === name);
      const starts = [...new Set([...calls, ...own.map(({ call }) => call)])].filter(
        (call) => call.startsWith(head) || head.startsWith(call),
      );
      const covers = (subcommand: string): boolean =>
        own.some(({ next }) => matchesWildcard(next, subcommand)) ||
        starts.some((call) => ['', ' 1'].some((rest) => matchesCommand(pattern, `${call} ${subcommand}${rest}`)));
      return subcommands.filter(covers).map((subcommand) => `${name} ${subcommand}`);
    });
    if (covered.length > 0) found.set(rule, [...new Set(covered)]);
  }
  return found;
}
