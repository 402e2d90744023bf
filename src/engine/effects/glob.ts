import { fitsInOrder } from '../../text/glob.ts';
import { kindOf, look, pathFrom } from './paths.ts';
import { type Scope, type Shell, spend } from './state.ts';

const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  lower: 'a-z',
  upper: 'A-Z',
};
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,80}\]|./gs;

function fitsToken(token: string, letter: string): boolean {
  if (token.length === 1) return token === '?' || token === letter;
  if (token.startsWith('\\')) return token[1] === letter;
  const negated = /^.[!^]/.test(token);
  const members = token.slice(negated ? 2 : 1, -1).replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? '\0-\uffff');
  const ranges = members.match(/.-.|./gs) ?? [];
  return negated !== ranges.some((range) => letter >= range.charAt(0) && letter <= range.charAt(range.length - 1));
}

/** A test for a shell pattern. It takes time in proportion to the pattern times the text, at worst. */
export function globTest(pattern: string): (text: string) => boolean {
  const tokens = pattern.match(TOKEN) ?? [];
  return (text) => fitsInOrder(tokens, text, '*', fitsToken);
}

export const hasGlob = (pattern: string): boolean => /[*?]|\[[^[]*\]/.test(pattern.replace(/\\./gs, ''));

const MOST_MATCHES = 1000;

function matchesFrom(folder: string, pattern: string, scope: Scope): string[] {
  const names = pattern.split('/');
  let found = [''];
  for (const [index, name] of names.entries()) {
    const slash = index < names.length - 1 ? '/' : '';
    const fits = hasGlob(name) && globTest(name);
    found = found.flatMap((start) => {
      if (!fits) return start + name.replace(/\\(.)/gs, '$1') + slash;
      const path = pathFrom(folder, start, scope);
      const entries = look(path, scope, (disk) => disk.list(path)) ?? [];
      spend(scope, (entries.length * name.length) / 16);
      return entries
        .filter((entry) => !(slash && entry.kind === 'file') && (/^\\?\./.test(name) || !entry.name.startsWith('.')))
        .flatMap((entry) => (fits(entry.name) ? start + entry.name + slash : []))
        .sort();
    });
    if (found.length > MOST_MATCHES) return [];
  }
  return hasGlob(names.at(-1) ?? '') ? found : found.filter((path) => kindOf(pathFrom(folder, path, scope), scope));
}

/** The words that a pattern gives. Empty if nothing matches, or very much does: it then stays as typed. */
export function expandGlob(pattern: string, { folders }: Shell, scope: Scope): string[] {
  const { disk, cwd } = scope.trace.surroundings;
  if (!disk || pattern.length > 1024) return [];
  return [...new Set((folders ?? [cwd]).flatMap((folder) => matchesFrom(folder, pattern, scope)))];
}
