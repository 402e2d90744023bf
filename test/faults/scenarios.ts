import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { linkTree } from '../support/link-tree.cjs';
import { HELPERS, LOCAL, makeRepo } from '../support/repo.ts';

const ALL = 'claude codex copilot gemini opencode qwen';
const MINE = '{ "permissions": { "allow": ["Bash(make *)", "Bash(make test)", "Bash(done)"], "deny": [] } }';
const policy = (...allow) => JSON.stringify({ version: 1, allow, mode: allow.length > 1 ? 'plan' : 'acceptEdits' });
const team = (body) => JSON.stringify({ version: 1, clis: ['claude', 'codex'], ...body });
const USER = '../home/.claude/settings.json';

/** With `files` in place, `first` is run, `edits` are made, and `args` is the command that meets the fault. */
export const SCENARIOS = {
  apply: { args: 'claude --allowlist' },
  're-apply': {
    files: { [LOCAL]: MINE, 'p.json': policy('shell(./a.sh:*)') },
    first: 'claude --policy p.json',
    edits: { 'p.json': policy('shell(./b.sh:*)', 'shell(c)') },
    args: 'claude --policy p.json',
  },
  undo: { first: 'claude --allowlist', args: 'claude --undo' },
  prune: { files: { [LOCAL]: MINE }, args: 'claude --prune', undo: 'claude --prune --undo' },
  'apply for six CLIs': { args: `${ALL} --preset guardrails`, undo: `${ALL} --undo` },
  'sync after a pull': {
    files: { [LOCAL]: MINE, '.setup-cli.yaml': team({ clis: ['claude'], allow: ['shell(a)'] }) },
    first: 'claude --policy .setup-cli.yaml',
    edits: { '.setup-cli.yaml': team({ allow: ['shell(b)'], deny: ['shell(acme:*)'] }) },
    args: 'sync',
    undo: 'claude codex --undo',
  },
  'a global apply': { files: { [USER]: MINE }, args: 'claude --deny acme --global', undo: 'claude --global --undo' },
  'a global undo': {
    first: 'claude --deny acme --global',
    args: 'claude --global --undo',
    undo: 'claude --global --undo',
  },
  learning: { files: { [LOCAL]: MINE }, history: ['mix test', 'git commit -m a'], args: 'claude --learn' },
};

/** A repository just before the scenario's command. `original` is the tree that an undo must give. */
export function prepare(name, alsoThere = {}) {
  const { files = {}, first, edits = {}, history, args, undo = 'claude --undo' } = SCENARIOS[name];
  const repo = makeRepo(HELPERS);
  const writeAll = (contents) => Object.entries(contents).map(([file, text]) => repo.write(file, text));
  const succeed = (command) => expect(repo.run(`${command} --yes`)).toMatchObject({ status: 0 });
  if (history) repo.remember(...history);
  writeAll({ ...alsoThere, ...files, ...edits });
  const original = repo.tree();
  writeAll(files);
  if (first) succeed(first);
  writeAll(edits);
  const restore = (saved) => {
    rmSync(repo.base, { recursive: true });
    linkTree(saved, repo.base);
  };
  return { repo, args, undo, original, succeed, restore };
}
