import { oncePer } from '../../basics/collections.ts';
import type { Search } from '../../model/effects.ts';
import type { Objection } from '../../model/hook.ts';
import type { Rule } from '../../model/rule.ts';
import { globMatches, namesOf } from '../../text/glob.ts';
import { floating } from '../../text/ignore-file.ts';
import { shortPath } from '../../text/path.ts';
import { regexQuote } from '../../text/quote.ts';
import { ruleOn } from './files.ts';
import { limitsOn, type Scene } from './scene.ts';
import { filesUnder } from './walk.ts';
import { meets, quoted } from './wording.ts';

type Query = Omit<Search, 'run'>;

const MAX_GLOBS = 256;

const toolOf = ({ changes }: Query): 'edit' | 'read' => (changes ? 'edit' : 'read');

/** `*.{ts,js}` is `*.ts` and `*.js`. */
function withoutBraces(globs: string[]): string[] {
  const next = globs.flatMap((glob) => {
    const [group, choices] = /\{([^{}]*)\}/.exec(glob) ?? [];
    return group === undefined ? glob : (choices ?? '').split(',').map((choice) => glob.replace(group, () => choice));
  });
  if (next.length > MAX_GLOBS) return ['*'];
  return next.some((glob, index) => glob !== globs[index]) ? withoutBraces(next) : next;
}

/** In grep's basic syntax `a\|b` is a choice and `a|b` is text. */
function asExtended(pattern: string, syntax: Query['syntax']): string {
  if (syntax === 'fixed') return regexQuote(pattern);
  const swapped = (token: string): string =>
    token.length === 1 ? `\\${token}` : token.replace(/^\\([|(){}+?])/, '$1');
  const extended = syntax === 'basic' ? pattern.replace(/\\.|[|(){}+?]/g, swapped) : pattern;
  return extended.replace(/\\./g, (token) => (/[<>]/.test(token) ? '\\b' : token));
}

/** True too where the expression or the file cannot be read. */
function wouldPrint(file: string, { patterns, syntax, ignoreCase }: Query, scene: Scene): boolean {
  const text = scene.disk.read(file)?.toString();
  if (patterns === undefined || text === undefined) return text !== '';
  try {
    return patterns.some((pattern) => scene.matchesRegex(asExtended(pattern, syntax), ignoreCase, text));
  } catch {
    return true;
  }
}

/** Each file that a search opens and that a rule is on. */
function* ruledFiles(folder: string, search: Query, scene: Scene): Generator<[file: string, rule: Rule]> {
  const depth = namesOf(folder).length;
  const [include = [], exclude = []] = [search.include, search.exclude].map((all) =>
    withoutBraces(all).map((glob) => floating(glob).replace(/^\.\//, '')),
  );
  const isIn = (globs: string[], path: string): boolean => {
    const names = globs.length > 0 ? namesOf(path).slice(depth) : [];
    return globs.some((glob) => globMatches(glob, names));
  };
  const isFile = scene.disk.stat(folder)?.kind === 'file';
  for (const file of isFile
    ? [folder]
    : filesUnder(folder, { ...search, skips: (path) => isIn(exclude, path) }, scene)) {
    const rule = (include.length === 0 || isIn(include, file)) && ruleOn(toolOf(search), file, scene);
    if (rule) yield [file, rule];
  }
}

/** Searches for different words open the same files, so each walk that got to its end is kept. */
const walksAt = oncePer((_: Scene) => new Map<string, [string, Rule][]>());

/** A search prints lines of files that it never names. It is stopped only if a bounded look finds such a line. */
export function searchObjections(search: Query, scene: Scene): Objection[] {
  const folder = scene.formsOf(search.folder).at(-1) as string;
  if (!scene.recordsAt(folder).some((record) => limitsOn(toolOf(search), record).length > 0)) return [];
  const key = JSON.stringify([folder, toolOf(search), search.include, search.exclude, search.ignored, search.hidden]);
  const passed: [string, Rule][] = [];
  for (const [file, rule] of walksAt(scene).get(key) ?? ruledFiles(folder, search, scene)) {
    passed.push([file, rule]);
    if (!wouldPrint(file, search, scene)) continue;
    const name = quoted(shortPath(file, scene));
    const subject = search.changes ? `Changing ${name}` : `This would print lines of ${name}, and reading that`;
    return [meets(subject, rule, 'Search a narrower folder, or leave that file out.')];
  }
  walksAt(scene).set(key, passed);
  return [];
}
