import { remembering } from '../basics/remembering.ts';
import type { FileUse, Run } from '../model/effects.ts';
import type { Rule } from '../model/rule.ts';
import { ANY_CHECKOUT, effectsOfPattern, shapeOf } from './effects/pattern.ts';
import { rowOf } from './programs/table.ts';

interface GrantedScripts {
  /** Relative to a checkout. One holds a `*` if the pattern's path does. */
  scripts: string[];
  /** Why there may be another file that it runs. Such a grant cannot be protected. */
  unclear?: string;
}

/** These take a folder or a name, and find the file themselves: `node .`, `go run ./tools/x`. */
const RESOLVES = /^(?:go|java|node|nodejs|tsx|ts-node|nodemon)$/;

function doubtAbout({ word, certain }: FileUse, { program, words }: Run): string | undefined {
  if (!certain) return `cannot tell whether ${word} is the file that runs`;
  const isFolder =
    /(?:^|\/)\.{0,2}$/.test(word) || (RESOLVES.test(program) && word !== words[0] && !/\w\.\w+$|\*$/.test(word));
  return isFolder ? `cannot tell which files ${word} stands for` : undefined;
}

const runsFile = remembering((shape: string) => effectsOfPattern(shape).files.some(({ access }) => access === 'run'));

/** The repository's files that a shell pattern runs, directly or through wrappers, runners and interpreters. */
export function grantedScripts(pattern: string): GrantedScripts {
  if (!runsFile(shapeOf(pattern))) return { scripts: [] };
  const { files, runs } = effectsOfPattern(pattern);
  const granted: GrantedScripts = { scripts: [] };
  for (const file of files) {
    const run = runs[file.run];
    if (!run || file.access !== 'run' || !`${file.path}/`.startsWith(`${ANY_CHECKOUT}/`) || file.word.startsWith('*'))
      continue;
    // `.venv/bin/python` is an installed interpreter, not a script.
    if (file.word === run.words[0] && rowOf(run.program)?.operands.includes('script')) continue;
    const [script, doubt] = [file.path.slice(ANY_CHECKOUT.length + 1), doubtAbout(file, run)];
    if (doubt) granted.unclear ??= doubt;
    else if (!granted.scripts.includes(script)) granted.scripts.push(script);
  }
  return granted;
}

/** Every script that these rules grant. */
export const scriptsOf = (rules: readonly Rule[]): string[] => [
  ...new Set(
    rules.flatMap(({ effect, tool, pattern, script }) =>
      effect === 'allow' && tool === 'shell' && script !== false ? (script ?? grantedScripts(pattern).scripts) : [],
    ),
  ),
];
