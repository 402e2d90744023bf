import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, tempFolder, withFault } from '../support/repo.ts';

const ALL = 'claude codex copilot gemini opencode qwen';
const MINE = '{ "permissions": { "allow": ["Bash(make *)", "Bash(make test)", "Bash(done)"], "deny": [] } }';
const policy = (...allow) => JSON.stringify({ version: 1, allow, mode: allow.length > 1 ? 'plan' : 'acceptEdits' });
const isWork = (path) => /setup-cli-new|\.lock$|\.git[\\/]setup-cli([\\/]record\.json)?$/.test(path);

const SCENARIOS = {
  apply: { args: 'claude --allowlist --hooks' },
  're-apply': {
    files: { [LOCAL]: MINE, 'p.json': policy('shell(./a.sh:*)') },
    first: 'claude --policy p.json',
    edits: { 'p.json': policy('shell(./b.sh:*)', 'shell(c)') },
    args: 'claude --policy p.json',
  },
  undo: { first: 'claude --allowlist --hooks', args: 'claude --undo' },
  prune: { files: { [LOCAL]: MINE }, args: 'claude --prune', undo: 'claude --prune --undo' },
  'apply for six CLIs': { args: `${ALL} --preset guardrails`, undo: `${ALL} --undo` },
};

function copy(from, to) {
  rmSync(to, { recursive: true });
  // A dead run's lock may be a socket, which cannot be copied. An empty file is the lock's other form.
  const filter = (source, target) => !source.endsWith('.lock') || Boolean(writeFileSync(target, ''));
  cpSync(from, to, { recursive: true, filter });
}

test.each(Object.keys(SCENARIOS))('killed at any step of %s', { timeout: 600_000 }, (name) => {
  const { files = {}, first, edits = {}, args, undo = 'claude --undo' } = SCENARIOS[name];
  const repo = makeRepo(HELPERS);
  // The repository is copied for each step, and these are most of its files.
  for (const folder of ['hooks', 'logs']) rmSync(repo.path(`.git/${folder}`), { recursive: true, force: true });
  const writeAll = (contents) => Object.entries(contents).map(([file, text]) => repo.write(file, text));
  const succeed = (command) => expect(repo.run(`${command} --yes`)).toMatchObject({ status: 0 });
  writeAll({ ...files, ...edits });
  const original = repo.tree();
  writeAll(files);
  if (first) succeed(first);
  writeAll(edits);

  const [start, killed] = [tempFolder(), tempFolder()];
  copy(repo.root, start);
  const old = repo.tree();
  succeed(args);
  const fresh = repo.tree();

  let step = 1;
  for (; ; step++) {
    copy(start, repo.root);
    if (repo.run(`${args} --yes`, withFault(`kill ${step}`)).status === 0) break;
    const tree = repo.tree();
    // Grants and their protections are in one file, so a whole file also means no grant without its protection.
    const paths = Object.keys({ ...old, ...fresh, ...tree }).filter((path) => !isWork(path));
    expect(
      paths.filter((path) => tree[path] !== old[path] && tree[path] !== fresh[path]),
      `step ${step}`,
    ).toEqual([]);

    copy(repo.root, killed);
    succeed(undo);
    expect(repo.tree(), `undo after step ${step}`).toEqual(original);
    copy(killed, repo.root);
    succeed(args);
    expect(repo.tree(), `finishing after step ${step}`).toEqual(fresh);
  }
  expect(step).toBeGreaterThan(8);
});
