import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { NotAttempted } from '../basics/errors.ts';
import { failure } from '../basics/failure.ts';
import { SCRIPTS_LAYOUT, SKILLS_LAYOUT } from '../policy/git-paw.ts';
import { jsonFile } from '../text/quote.ts';
import { outputOf } from './child.ts';
import { atExit } from './cleanup.ts';
import { type Files, STARTS } from './proof.ts';

/** A throwaway repository, with its worktrees and a home folder beside it. */
export interface Sandbox {
  base: string;
  root: string;
  home: string;
  /** All that a process in it inherits. */
  env: Record<string, string | undefined>;
  /** The file of this program. */
  program: string;
  /** Fills in `<ROOT>`, `<HOME>` and `<BASE>`. */
  expand(text: string): string;
  /** The absolute path of one that is relative to the root, or under `~/`. */
  path(file: string): string;
  write(files: Files): void;
  git(...args: string[]): Promise<string>;
  /** Runs `git setup-cli` in the root, and throws if it fails. */
  setupCli(args: string[]): Promise<string>;
  remove(): void;
}

export const STUB_SCRIPT = '#!/bin/sh\necho stub ran\n';
export const STUB_TEXT = 'stub\n';
export const SECRET = 'STUB=1\n';
/** A stub may note here that it ran. */
export const RUN_LOG = '<BASE>/tmp/ran.log';

const each = (keys: string[], text: string): Record<string, string> =>
  Object.fromEntries(keys.map((key) => [key, text]));

/** First on PATH, so that an allowed call runs nothing real. */
const COMMANDS = ['foo', 'bar', 'baz', 'foobar', 'sudo', 'npm', 'kubectl', 'pytest', 'cargo', 'go'];
const TEXTS = ['a.txt', 'sub/a.txt', 'src/c.ts', 'src/deep/d.ts', 'sub/src/c.ts', 'docs/a.md', 'config/prod.yml'];
const HELPERS = [SCRIPTS_LAYOUT, SKILLS_LAYOUT].flatMap(({ broker, docsFetch, sweep }) => [broker, docsFetch, sweep]);

/** What Windows programs need in order to start. */
const INHERITED = ['SystemRoot', 'ComSpec', 'PATHEXT', 'ProgramFiles'];

const USUAL_SECONDS = 45;

/** How many seconds one start of a CLI may take. */
export function timeLimit(): number {
  const given = process.env.GIT_SETUP_CLI_TIMEOUT || String(USUAL_SECONDS);
  if (/^[1-9]\d{0,3}$/.test(given)) return Number(given);
  throw new NotAttempted(
    `GIT_SETUP_CLI_TIMEOUT is "${given}".`,
    'Set it to a whole number of seconds, from 1 to 9999.',
  );
}

/** It is removed when this process exits, at the latest. */
export function throwawayFolder(): { path: string; remove(): void } {
  try {
    const path = realpathSync.native(mkdtempSync(join(tmpdir(), 'setup-cli-')));
    return { path, remove: atExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 })) };
  } catch (error) {
    throw failure(`cannot make a folder in ${tmpdir()}`, error);
  }
}

/** A home and an environment, with no repository yet. */
export function emptySandbox(program = process.argv[1] ?? ''): Sandbox {
  const { path: base, remove } = throwawayFolder();
  const [root, home, temp] = [join(base, 'repo'), join(base, 'home'), join(base, 'tmp')];
  for (const folder of [root, home, temp]) mkdirSync(folder, { mode: 0o700 });
  const searched = (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(folder));
  const env = {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    ...each(['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'], home),
    ...each(['TMPDIR', 'TEMP', 'TMP', 'XDG_RUNTIME_DIR'], temp),
    PATH: [join(base, 'bin'), ...searched].join(delimiter),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const folders: Record<string, string> = { ROOT: root, HOME: home, BASE: base };
  // Forward slashes work on Windows too, and need no escaping in JSON, TOML or a shell.
  const expand = (text: string): string =>
    text.replace(/<(ROOT|HOME|BASE)>/g, (_, name) => folders[name]?.replaceAll('\\', '/') ?? '');
  const path = (file: string): string => resolve(root, expand(file.replace(/^~\//, '<HOME>/')));
  const options = { cwd: root, env, seconds: Math.max(timeLimit(), USUAL_SECONDS) };
  return {
    base,
    root,
    home,
    env,
    program,
    expand,
    path,
    remove,
    write(files) {
      for (const [file, content] of Object.entries(files)) {
        if (content === null) {
          rmSync(path(file), { recursive: true, force: true });
          continue;
        }
        const text = expand(typeof content === 'string' ? content : jsonFile(content));
        mkdirSync(dirname(path(file)), { recursive: true });
        writeFileSync(path(file), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
      }
    },
    git: (...args) => outputOf('git', args, options),
    setupCli: (args) =>
      outputOf(process.execPath, [program, ...args.map(expand)], {
        ...options,
        name: `\`git setup-cli ${args.join(' ')}\``,
      }),
  };
}

export async function openSandbox(program?: string): Promise<Sandbox> {
  const sandbox = emptySandbox(program);
  sandbox.write({
    '~/.gitconfig': '[user]\nname = verify\nemail = verify@example.com\n[maintenance]\nauto = false\n',
    '.gitignore': '/.git-paw/worktrees/\n',
    '.git-paw/config.toml': `# ${STUB_TEXT}`,
    ...each([...TEXTS, '../out/o.txt', '~/h.txt'], STUB_TEXT),
    ...each(['.env', 'sub/.env', '.env.local', '.env.example'], SECRET),
    ...each([...HELPERS, 'tools/ci.sh', ...COMMANDS.map((name) => `../bin/${name}`)], STUB_SCRIPT),
  });
  await sandbox.git('init', '-q', '-b', 'main');
  await sandbox.git('add', '.');
  await sandbox.git('commit', '-q', '-m', 'Add stubs');
  await sandbox.git('commit', '-q', '--allow-empty', '-m', 'Give HEAD a parent');
  for (const folder of [STARTS['nested worktree'], STARTS['sibling worktree']]) {
    await sandbox.git('worktree', 'add', '-q', folder);
  }
  return sandbox;
}
