import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode, Refusal } from '../basics/errors.ts';
import type { Ignored } from '../model/place.ts';

interface Output {
  stdout: string;
  stderr: string;
  exitCode: number;
}

/** The variables by which git tells a subcommand which repository and configuration it meant. */
const REPOSITORY_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_INDEX_FILE'];

/**
 * A repository's own config may name programs. Of those, the commands here would run the file-system monitor, and the
 * transport by which a partial clone fetches a missing object. Unlike `protocol.allow`, no config outranks these.
 */
const NO_FETCH = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
const NO_MONITOR = 'core.fsmonitor=';

interface Start extends Pick<SpawnSyncOptions, 'input' | 'maxBuffer'> {
  otherCheckout?: boolean;
}

/** For commands that only read. One after another is quicker than side by side, as Node then sets up no streams. */
export function startGit(cwd: string, args: string[], { otherCheckout, ...options }: Start): SpawnSyncReturns<Buffer> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.endsWith('_PATHSPECS') && !(otherCheckout && REPOSITORY_VARIABLES.includes(name)),
  );
  const env = { ...Object.fromEntries(inherited), ...NO_FETCH };
  return spawnSync('git', ['-c', NO_MONITOR, ...args], { cwd, env, maxBuffer: Infinity, ...options });
}

/** An exit code other than 0 is an answer, and no error. */
export function git(cwd: string, args: string[], otherCheckout = false): Output {
  const { stdout, stderr, status, signal, error } = startGit(cwd, args, { otherCheckout });
  if (status !== null) return { stdout: String(stdout), stderr: String(stderr), exitCode: status };
  throw new Refusal(`cannot run git (${signal ?? errorCode(error)}).`, 'Install git and put it on PATH.');
}

/** There is a repository here, so going on as if there were none would give wrong answers. */
export class UntrustedRepository extends Refusal {}

export type Location = { checkout: string; gitDir: string; commonDir: string } | { problem: Refusal };

export function findRepository(cwd: string): Location {
  const questions = ['--is-bare-repository', '--git-dir', '--git-common-dir', '--show-toplevel'];
  const { stdout, stderr, exitCode } = git(cwd, ['rev-parse', ...questions]);
  const [bare, ...lines] = stdout.slice(0, -1).split('\n');
  if (exitCode === 0) {
    // A path with a newline in it blurs the answers, so each is asked alone.
    const alone = (question: string): string => git(cwd, ['rev-parse', question]).stdout.slice(0, -1);
    const paths = lines.length === 3 ? lines : questions.slice(1).map(alone);
    const [gitDir = '', commonDir = '', checkout = ''] = paths.map((path) => resolve(cwd, path));
    return { gitDir, commonDir, checkout };
  }
  return { problem: whyNoCheckout(cwd, bare === 'true', stderr) };
}

function whyNoCheckout(cwd: string, isBare: boolean, stderr: string): Refusal {
  if (isBare) {
    const fix = 'Write the rules with --global, or start the agent in a worktree with `git setup-cli run`.';
    return new Refusal(`${cwd} is a bare repository, with no main checkout.`, fix);
  }
  const said = stderr.split('\n')[0]?.replace(/^fatal: /, '');
  // The command is the same in every language that git speaks.
  const advice = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
  return advice
    ? new UntrustedRepository(`git will not read this repository (${said}).`, `If you trust its owner, run: ${advice}`)
    : new Refusal(
        `${cwd} is not in a git repository's work tree (git: ${said}).`,
        'Run it inside the main checkout of a repository.',
      );
}

/**
 * The main checkout of a linked worktree. A bare repository has none, and git keeps no note of where that of a
 * `--separate-git-dir` clone is. A submodule's is in its config.
 */
export function findMainCheckout(commonDir: string): string | undefined {
  const setting = (...question: string[]): string =>
    git(commonDir, ['--git-dir=.', 'config', ...question], true).stdout.slice(0, -1);
  if (setting('--type=bool', '--default=false', '--get', 'core.bare') === 'true') return undefined;
  const workTree = setting('--default=', '--get', 'core.worktree');
  return workTree ? resolve(commonDir, workTree) : folderAround(commonDir);
}

/** `/repo` for `/repo/.git`. */
export const folderAround = (commonDir: string): string | undefined =>
  basename(commonDir) === '.git' ? dirname(commonDir) : undefined;

/** Which of these pathspecs git tracks, from the top of the checkout. */
export function trackedFiles(cwd: string, specs: string[], otherCheckout = false): string[] {
  const args = ['ls-files', '-z', '--full-name', '--', ...specs];
  const { stdout, stderr, exitCode } = git(cwd, args, otherCheckout);
  if (exitCode === 0) return stdout.split('\0').filter(Boolean);
  throw new Refusal(`git cannot list the tracked files: ${stderr.trim()}`, 'Run `git status`.');
}

/** For paths from the top of the checkout. Says nothing of a path beyond a symlink, which is refused anyway. */
export function ignoredFiles(cwd: string, files: string[]): Map<string, Ignored> {
  const { stdout } = git(cwd, ['check-ignore', '-v', '-n', '--no-index', '--', ...files.map((f) => `:/${f}`)]);
  const lines = stdout.split('\n');
  return new Map(
    files.map((file, index): [string, Ignored] => {
      const [, source, line, negated] = /^(.+?):(\d+):(!?)/.exec(lines[index] ?? '') ?? [];
      if (source === undefined) return [file, { state: 'visible' }];
      if (!negated) return [file, { state: 'ignored' }];
      // A `.gitignore` in the work tree outranks `info/exclude`. Git prints the global file's path as absolute.
      const outranks = /(^|\/)\.gitignore$/.test(source) && resolve(source) !== join(source);
      return [file, outranks ? { state: 'unignored', source: `${source}:${line}` } : { state: 'visible' }];
    }),
  );
}
