import { dirname, resolve } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import type { Config, Setting } from '../../model/config.ts';
import { aboutFile, type Difference, type Pair } from './change.ts';
import { fromRoot, isSameIn, type Revision, ROOT } from './revision.ts';

const CODE = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]sx?|rb|pl|php|lua|go|ps1|bat|cmd)$/i;
/** `$CLAUDE_PROJECT_DIR/`, `${ROOT:-.}/` or `$(git rev-parse --show-toplevel)/`. */
const FOLDER_VARIABLE = /(?:\$\w+|\$\{[^}]*\}|\$\([^)]*\)|%\w+%)["']?[/\\]/g;
const WORD = /"([^"]*)"|'([^']*)'|[^\s"';&|<>()=]+/g;
/** A script's own words are searched for more scripts, this many steps deep. */
const MAX_DEPTH = 2;

/** Each quoted text whole, and its words too, as in `sh -c 'tools/check.sh fast'`. */
const wordsOf = (text: string): string[] =>
  Array.from(text.matchAll(WORD)).flatMap(([word, double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? word : [quoted, ...wordsOf(quoted)];
  });

/** The repository's scripts that a text names from one of these folders, and those that they name in turn. */
function scriptsIn(
  text: string,
  folders: string[],
  revision: Revision,
  found = new Set<string>(),
  depth = 0,
): Set<string> {
  const { disk } = revision;
  const words = new Set(wordsOf(text.replace(FOLDER_VARIABLE, (variable) => variable.match(/["'](?=.$)/)?.[0] ?? '')));
  // `from guard import check` and `require('./guard')` name a file without its ending.
  const endings = depth === 0 ? [''] : ['', '.py', '.js', '.ts'];
  for (const name of [...words].flatMap((word) => endings.map((ending) => word + ending))) {
    for (const folder of folders) {
      const path = disk.realpath(resolve(folder, name));
      if (!path || disk.stat(path)?.kind !== 'file' || found.has(fromRoot(path))) continue;
      if (!CODE.test(path) && /[^/\\]\.\w+$/.test(path)) continue;
      const content = unlessRefused(() => disk.read(path))?.toString() ?? '#!';
      if (!CODE.test(path) && !content.startsWith('#!')) continue;
      found.add(fromRoot(path));
      if (depth < MAX_DEPTH) scriptsIn(content, [dirname(path)], revision, found, depth + 1);
    }
  }
  return found;
}

const runsCode = ({ kind, skipped }: Setting): boolean => !skipped && (kind === 'hook' || kind === 'program');

/** A hook can be turned into anything by an edit of its script, with no change to a setting. */
export function changedPrograms(before: Config, after: Config, revisions: Pair<Revision>): Difference[] {
  const known = new Set(before.settings.filter(runsCode).map(({ key, value }) => `${key}\0${value}`));
  return after.settings
    .filter((setting) => runsCode(setting) && known.has(`${setting.key}\0${setting.value}`))
    .flatMap(({ kind, key, value, file, runsIn }) => {
      const folders = [...new Set([runsIn ?? after.place.cwd, ROOT, dirname(file)])];
      const scripts = new Set(revisions.flatMap((revision) => [...scriptsIn(value, folders, revision)]));
      return [...scripts]
        .filter((script) => !isSameIn(revisions[0].tree, revisions[1].tree, script))
        .map((script) => aboutFile(script, `has changed, and the ${kind} ${key} runs it`, { unjudged: true }));
    });
}
