import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const PROGRAM = resolve('dist/git-setup-cli.cjs');
export const LOCAL = '.claude/settings.local.json';
export const RECORD = '.git/setup-cli/record.json';
export const HELPERS = Object.fromEntries(
  ['broker', 'docs-fetch', 'sweep'].map((name) => [`.git-paw/scripts/${name}.sh`, `#!/bin/sh\necho ${name}\n`]),
);

const GIT_CONFIG = ['user.name=test', 'user.email=test@example.com', 'maintenance.auto=false'];

export function tempFolder() {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'setup-cli-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** The hook's files are large, and comparing them as text would be most of a test's time. */
const contentOf = (bytes) =>
  bytes.length > 100_000 ? createHash('sha1').update(bytes).digest('hex') : bytes.toString('latin1');

/** Every path under a folder, with its mode and bytes. Git's index is left out: reading can refresh it. */
export function treeOf(folder) {
  const paths = fs.readdirSync(folder, { recursive: true }).filter((path) => !/\.git[\\/]index$/.test(path));
  return Object.fromEntries(
    paths.sort().map((path) => {
      const stats = fs.lstatSync(join(folder, path));
      const bytes = stats.isFile() ? contentOf(fs.readFileSync(join(folder, path))) : '';
      return [path, `${stats.mode.toString(8)} ${bytes}`];
    }),
  );
}

/** A real repository with a throwaway home beside it. `committed` maps paths to contents. */
export function makeRepo(committed = {}, { name = 'repo' } = {}) {
  const base = tempFolder();
  const home = join(base, 'home');
  const root = join(base, name);
  fs.mkdirSync(home);
  fs.mkdirSync(root, { recursive: true });
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
  const repo = {
    base,
    home,
    root,
    env,
    path: (file) => resolve(repo.root, file),
    exists: (file) => fs.existsSync(repo.path(file)),
    read: (file) => fs.readFileSync(repo.path(file), 'utf8'),
    json: (file) => JSON.parse(repo.read(file)),
    /** Text and bytes are written as they are, anything else as JSON. */
    write(file, content) {
      const raw = typeof content === 'string' || Buffer.isBuffer(content);
      fs.mkdirSync(dirname(repo.path(file)), { recursive: true });
      const mode = file.endsWith('.sh') ? 0o755 : 0o644;
      fs.writeFileSync(repo.path(file), raw ? content : `${JSON.stringify(content, null, 2)}\n`, { mode });
    },
    git: (...args) =>
      execFileSync('git', [...GIT_CONFIG.flatMap((setting) => ['-c', setting]), ...args], {
        cwd: repo.root,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    commit(files) {
      for (const [file, content] of Object.entries(files)) repo.write(file, content);
      if (Object.keys(files).length > 0) repo.git('add', '-f', '--', ...Object.keys(files));
      repo.git('commit', '-q', '--allow-empty', '-m', 'files');
    },
    worktree(path) {
      repo.git('worktree', 'add', '-q', '--detach', repo.path(path));
      return repo.path(path);
    },
    /** Runs the built program. `args` is a list, or a string that is split at spaces. */
    run(args, options = {}) {
      const words = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
      const { status, stdout, stderr } = spawnSync(process.execPath, [PROGRAM, ...words], {
        encoding: 'utf8',
        maxBuffer: 1 << 28,
        ...options,
        cwd: repo.path(options.cwd ?? '.'),
        env: { ...env, ...options.env },
      });
      // `text` undoes line wrapping, so that a sentence can be matched.
      const text = `${stdout}\n${stderr}`.replace(/\s+/g, ' ');
      return { status, stdout, stderr, text, json: () => JSON.parse(stdout) };
    },
    /** The codes of doctor's warnings and failures, sorted. */
    findings: (args = '', options = {}) =>
      repo
        .run(`doctor --json ${args}`, options)
        .json()
        .checks.filter(({ status }) => status !== 'ok')
        .map(({ code }) => code)
        .sort(),
    /** Options for `run` with only git and these empty programs on PATH, whatever this machine has installed. */
    withOnPath(...programs) {
      const bin = fs.mkdtempSync(join(tempFolder(), 'bin'));
      const [git] = PATH.split(delimiter)
        .map((folder) => join(folder, 'git'))
        .filter(fs.existsSync);
      if (git) fs.symlinkSync(git, join(bin, 'git'));
      for (const program of programs) fs.writeFileSync(join(bin, program), '', { mode: 0o755 });
      return { env: { PATH: git ? bin : PATH } };
    },
    /** Gives `--learn` a Claude Code session that ran these commands here. */
    remember(...commands) {
      const call = (command, id) => ({ type: 'tool_use', id: String(id), name: 'Bash', input: { command } });
      const record = { cwd: repo.root, message: { content: commands.map(call) } };
      repo.write(join(home, '.claude/projects/p/a.jsonl'), `${JSON.stringify(record)}\n`);
    },
    tree: () => treeOf(base),
  };
  // Git's own template is mostly sample hooks.
  repo.git('init', '-q', '-b', 'main', '--template=');
  fs.mkdirSync(repo.path('.git/hooks'));
  repo.write('.git/info/exclude', '# Patterns that git ignores here.\n');
  repo.commit(committed);
  return repo;
}

/** Options for `run` that inject a fault; see fault.cjs. */
export const withFault = (...fault) => ({
  env: { FAULT: JSON.stringify(fault), NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/support/fault.cjs'))}` },
});
