import type { Search } from '../../model/effects.ts';
import { type Argument, isKnown, literal, valuesOf } from '../programs/argument.ts';
import { withRole } from '../programs/usage.ts';
import { kindOf, locate } from './paths.ts';
import type { Invocation } from './state.ts';

/** ripgrep's names for file types, where they are not the extension. */
const TYPES: Record<string, string> = {
  rust: 'rs',
  python: 'py',
  ruby: 'rb',
  markdown: 'md',
  yaml: 'y*ml',
  ts: 'ts*',
  js: 'js*',
};

/** The folders that grep and its kin look through, or where they print only names, the files too. */
export function searchesOf({ usage, shell, scope, run }: Invocation): Search[] {
  const { marks, values } = usage;
  if (marks.has('help') || scope.elsewhere) return [];
  const named = values.filter(({ role, option }) => role === 'read' && !option).map(({ arg }) => arg);
  // ripgrep reads its input where there is one, and grep -r does not.
  const isFed = scope.stdin !== undefined && usage.command[0] === 'rg';
  const roots: Argument[] = named.length > 0 || isFed ? named : [literal('.')];
  const patterns = withRole(usage, 'pattern');
  const globs = valuesOf(withRole(usage, 'glob'));
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  // A glob that is given to ripgrep outranks its own filters.
  const isUnfiltered = marks.has('unrestricted') || wanted.length > 0;
  const types = values
    .filter(({ option, arg }) => option === '-t' && /^\w+$/.test(arg.value))
    .map(({ arg }) => arg.value);
  const isExact =
    patterns.length > 0 &&
    patterns.every(isKnown) &&
    !marks.has('inverted') &&
    !values.some(({ option }) => option === '-f');
  const byText: Pick<Search, 'patterns' | 'syntax' | 'ignoreCase'> = {
    patterns: isExact ? valuesOf(patterns).flatMap((pattern) => pattern.split('\n')) : undefined,
    syntax: marks.has('fixed') ? 'fixed' : marks.has('extended') ? 'extended' : 'basic',
    ignoreCase: marks.has('caseless'),
  };
  const search: Omit<Search, 'folder'> = {
    ...byText,
    include: [
      ...valuesOf(withRole(usage, 'include')),
      ...wanted,
      ...types.map((type) => `*.${Object.hasOwn(TYPES, type) ? TYPES[type] : type}`),
    ],
    exclude: [
      ...valuesOf(withRole(usage, 'exclude')),
      ...globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
    ],
    ignored: marks.has('ignored') || isUnfiltered,
    hidden: marks.has('hidden') || isUnfiltered,
    run,
  };
  return roots.flatMap((root) => {
    const { found, holds } = root;
    if (holds?.listed) return holds.listed.map((list) => (isExact ? { ...list, ...byText } : list));
    if (!found && !marks.has('recursive') && !marks.has('names')) return [];
    const selected = found && { ignored: true, hidden: true, include: found.name ? [found.name] : search.include };
    return locate(found?.folder ?? root, shell, scope)
      .filter(({ path }) => (kindOf(path, scope) === 'file' ? marks.has('names') : found || marks.has('recursive')))
      .map(({ path }) => ({ ...search, ...selected, folder: path }));
  });
}
