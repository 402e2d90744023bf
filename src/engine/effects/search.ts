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

/** Lists the folders that grep and its kin would print lines from. */
export function addSearches({ usage, shell, scope, run }: Invocation): void {
  const { marks, values } = usage;
  if (!marks.has('searches') || marks.has('names') || marks.has('help') || scope.elsewhere) return;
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
  const search: Omit<Search, 'folder'> = {
    patterns: isExact ? valuesOf(patterns).flatMap((pattern) => pattern.split('\n')) : undefined,
    syntax: marks.has('fixed') ? 'fixed' : marks.has('extended') ? 'extended' : 'basic',
    ignoreCase: marks.has('caseless'),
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
  for (const root of roots) {
    const { found } = root;
    if (!found && !marks.has('recursive')) continue;
    const selected = found && { ignored: true, hidden: true, include: found.name ? [found.name] : search.include };
    for (const { path } of locate(found?.folder ?? root, shell, scope)) {
      if (kindOf(path, scope) !== 'file') scope.trace.effects.searches.push({ ...search, ...selected, folder: path });
    }
  }
}
