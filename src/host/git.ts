import { isAbsolute, join, resolve } from 'node:path';
import { simpleGit } from 'simple-git';
import { Refusal } from '../basics/errors.ts';
import type { Ignored } from '../model/place.ts';

interface Output {
  stdout: string;
  stderr: string;
  exitCode: number;
}

/** The variables by which git tells a subcommand which repository and configuration it meant. */
const REPOSITORY_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_INDEX_FILE'];

/** Every command here prints something, as simple-git waits 50 ms for one that does not. */
async function git(cwd: string, args: string[], otherCheckout = false): Promise<Output> {
  let output: Output = { stdout: '', stderr: '', exitCode: -1 };
  await simpleGit({
    baseDir: cwd,
    completion: { onClose: true, onExit: false },
    allowEnvironment: Object.keys(process.env).filter(
      (name) => !name.endsWith('_PATHSPECS') && !(otherCheckout && REPOSITORY_VARIABLES.includes(name)),
    ),
    errors: (_, { stdOut, stdErr, exitCode }) => {
      output = { stdout: Buffer.concat(stdOut).toString(), stderr: Buffer.concat(stdErr).toString(), exitCode };
      return undefined;
    },
  }).raw(args);
  if (output.exitCode < 0) throw new Refusal('cannot start git.', 'Install git and put it on PATH.');
  return output;
}

export type Location = { checkout: string; gitDir: string; commonDir: string } | { problem: Refusal };

export async function findRepository(cwd: string): Promise<Location> {
  const questions = ['--is-bare-repository', '--git-dir', '--git-common-dir', '--show-toplevel'];
  const { stdout, stderr, exitCode } = await git(cwd, ['rev-parse', ...questions]);
  const [bare, ...lines] = stdout.slice(0, -1).split('\n');
  if (exitCode === 0) {
    // A path with a newline in it blurs the answers, so each is asked alone.
    const alone = async (question: string): Promise<string> =>
      (await git(cwd, ['rev-parse', question])).stdout.slice(0, -1);
    const paths = lines.length === 3 ? lines : await Promise.all(questions.slice(1).map(alone));
    const [gitDir = '', commonDir = '', checkout = ''] = paths.map((path) => resolve(cwd, path));
    return { gitDir, commonDir, checkout };
  }
  const fix = 'Run it inside the main checkout of a repository.';
  if (bare === 'true') return { problem: new Refusal(`${cwd} is a bare repository, with no main checkout.`, fix) };
  const said = stderr.split('\n')[0]?.replace(/^fatal: /, '');
  return { problem: new Refusal(`${cwd} is not in a git repository's work tree (git: ${said}).`, fix) };
}

const SETUP_TRACE =
  /setup: git_dir: (.+)\n.*?setup: git_common_dir: (.+)\n.*?setup: worktree: (.+)\n.*?setup: cwd: (.+)\n/;

/** Only the plain case: a work tree, and no path that git had to escape or that could pose as more lines. */
function tracedLocation(stderr: string, cwd: string): Location | undefined {
  const [block, gitDir = '', commonDir = '', checkout = '', from = ''] = SETUP_TRACE.exec(stderr) ?? [];
  if (!block || block.includes('\\') || cwd.includes('\n') || !isAbsolute(checkout)) return undefined;
  return { gitDir: resolve(from, gitDir), commonDir: resolve(from, commonDir), checkout: resolve(checkout) };
}

export interface Listing {
  /** From the top of the checkout. */
  files: string[] | Refusal;
  /** What `findRepository` would say, if git has let it be seen. That saves a process. */
  location?: Location;
}

/** Which of these pathspecs git tracks. */
export async function trackedFiles(cwd: string, specs: string[], otherCheckout = false): Promise<Listing> {
  const args = ['ls-files', '-z', '--full-name', '--error-unmatch', '--', ...specs];
  // simple-git would refuse much of a user's environment if it were handed over, so this variable joins it instead.
  const { GIT_TRACE_SETUP: theirs } = process.env;
  process.env.GIT_TRACE_SETUP = '1';
  const { stdout, stderr, exitCode } = await git(cwd, args, otherCheckout).finally(() => {
    if (theirs === undefined) delete process.env.GIT_TRACE_SETUP;
    else process.env.GIT_TRACE_SETUP = theirs;
  });
  if (exitCode <= 1) return { files: stdout.split('\0').filter(Boolean), location: tracedLocation(stderr, cwd) };
  const said = stderr.replace(/^.*\bsetup: .*\n/gm, '').trim();
  return { files: new Refusal(`git cannot list the tracked files: ${said}`, 'Run `git status`.') };
}

/** For paths from the top of the checkout. Says nothing of a path beyond a symlink, which is refused anyway. */
export async function ignoredFiles(cwd: string, files: string[]): Promise<Map<string, Ignored>> {
  const { stdout } = await git(cwd, ['check-ignore', '-v', '-n', '--no-index', '--', ...files.map((f) => `:/${f}`)]);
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
