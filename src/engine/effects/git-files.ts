import { kindOf, pathsFor, textOf } from './paths.ts';
import { type Scope, type Shell, spend } from './state.ts';

/** The git folder that all worktrees share, for the repository that holds a folder. */
function commonFolder(folder: string, scope: Scope): string | undefined {
  const { join, dirname, resolve } = pathsFor(scope.trace.surroundings);
  const dotGit = join(folder, '.git');
  const kind = kindOf(dotGit, scope);
  if (kind === 'folder') return dotGit;
  if (kind !== 'file') return dirname(folder) === folder ? undefined : commonFolder(dirname(folder), scope);
  const own = resolve(
    folder,
    textOf(dotGit, scope)
      ?.replace(/^gitdir:/, '')
      .trim() ?? '',
  );
  return resolve(own, textOf(join(own, 'commondir'), scope)?.trim() ?? '');
}

const commonFolders = ({ folders }: Shell, scope: Scope): string[] =>
  (folders ?? [scope.trace.surroundings.cwd]).flatMap((folder) => commonFolder(folder, scope) ?? []);

const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

/** Without its quotes, escapes and comment. */
const configValue = (text: string): string =>
  text
    .replace(/"((?:\\.|[^"\\])*)"?|(\\.)|[#;].*/gs, (_, inner, escaped) => inner ?? escaped ?? '')
    .replace(/\\(.)/gs, (_, letter) => ESCAPES[letter] ?? letter)
    .trim();

const MOST_INCLUDES = 4;

function readConfig(file: string, settings: Map<string, string>, scope: Scope, depth = 0): void {
  const { home } = scope.trace.surroundings;
  const { resolve, dirname } = pathsFor(scope.trace.surroundings);
  const text = textOf(file, scope) ?? '';
  spend(scope, text.length / 4);
  let section = '';
  for (const line of text.replace(/^\uFEFF|\\\r?\n/g, '').split('\n')) {
    const [, header, name, value = ''] = /^(?:\[([\w.-]+)[^\]]*\]\s*)?(?:([\w-]+)\s*=(.*))?/s.exec(line.trim()) ?? [];
    section = header?.toLowerCase() ?? section;
    if (name && section === 'alias') settings.set(`alias.${name.toLowerCase()}`, configValue(value));
    // A condition on an include is taken to hold.
    if (name === 'path' && section.startsWith('include') && depth < MOST_INCLUDES) {
      readConfig(
        resolve(
          dirname(file),
          configValue(value).replace(/^~(?=\/)/, () => home),
        ),
        settings,
        scope,
        depth + 1,
      );
    }
  }
}

/** The aliases in the system's, the user's and the repository's config files. */
export function aliasesOnDisk(shell: Shell, scope: Scope): Map<string, string> {
  const { home, env = {} } = scope.trace.surroundings;
  const { join } = pathsFor(scope.trace.surroundings);
  const user = env.GIT_CONFIG_GLOBAL ?? [
    join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git', 'config'),
    join(home, '.gitconfig'),
  ];
  const files = [
    env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig',
    user,
    commonFolders(shell, scope).map((folder) => join(folder, 'config')),
  ];
  const settings = new Map<string, string>();
  for (const file of files.flat()) readConfig(file, settings, scope);
  return settings;
}

const ANY_REF = ['heads', 'tags', 'remotes', 'remotes/origin'];

/** Whether a branch or a tag has this name, here or at `origin`. */
export function isRef(name: string, shell: Shell, scope: Scope, kinds = ANY_REF): boolean {
  const { join } = pathsFor(scope.trace.surroundings);
  const refs = kinds.map((kind) => `refs/${kind}/${name}`);
  return commonFolders(shell, scope).some((folder) => {
    const packed = textOf(join(folder, 'packed-refs'), scope) ?? '';
    spend(scope, packed.length / 64);
    return refs.some((ref) => packed.includes(` ${ref}\n`) || kindOf(join(folder, ref), scope) === 'file');
  });
}
