import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { needs } from './support/needs.ts';
import { makeRepo, PROGRAM } from './support/repo.ts';

const block = (text) =>
  [...readFileSync('docs/ci.md', 'utf8').matchAll(/^```\w+\n(.*?)^```/gms)].find(([, code]) => code.includes(text))[1];
const step = (name, repo) =>
  spawnSync('bash', ['-e', '-c', load(block(name))[0].run], { cwd: repo.root, env: repo.env });
const SHARED = '.claude/settings.json';
const GOOD = { allow: ['Bash(npm test *)'], deny: ['Bash(git push *)', 'Read(.env)'] };
const BAD = [
  { ...GOOD, allow: ['Bash'] },
  { ...GOOD, deny: ['Read(.env)'] },
];

function installedRepo() {
  const repo = makeRepo();
  mkdirSync(repo.path('../bin'));
  symlinkSync(PROGRAM, repo.path('../bin/git-setup-cli'));
  repo.env.PATH = `${repo.path('../bin')}:${repo.env.PATH}`;
  return repo;
}

describe.runIf(process.platform !== 'win32')('the docs', () => {
  test('have a CI step that passes good rules and fails bad ones', () => {
    needs('bash');
    const repo = installedRepo();
    const statuses = [GOOD, ...BAD].map((permissions) => {
      repo.commit({ [SHARED]: { permissions } });
      return step('Test the shared settings', repo).status;
    });
    expect(statuses).toEqual([0, 1, 1]);
  });

  test('have a CI step that passes their team policy, and fails it without its presets', () => {
    needs('bash');
    const repo = installedRepo();
    const policy = block('version: 1');
    const statuses = [policy, policy.replace(/^(presets|except):.*\n/gm, '')].map((text) => {
      repo.commit({ '.setup-cli.yaml': text });
      return step('Test the team policy', repo).status;
    });
    expect(statuses).toEqual([0, 1]);
  });

  test('have a pre-commit hook that stops bad rules, in a worktree too', () => {
    const repo = installedRepo();
    repo.write('.git/hooks/pre-commit', block('#!/bin/sh'));
    chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);
    for (const root of [repo.root, repo.worktree('../sibling')]) {
      repo.root = root;
      repo.commit({ [SHARED]: { permissions: GOOD } });
      for (const permissions of BAD)
        expect(() => repo.commit({ [SHARED]: { permissions } })).toThrow(/blanket-grant|deny/);
    }
  });

  test('are up to date where they are generated', () => {
    const { status, stderr } = spawnSync('npm', ['run', '--silent', 'docs', '--', '--check'], { encoding: 'utf8' });
    expect([status, stderr]).toEqual([0, '']);
  });
});

const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(
    ([, heading]) =>
      `#${heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')}`,
  );

test('every link in the docs leads to a file, and to a heading in it', () => {
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    ...readdirSync('docs', { recursive: true }).map((file) => join('docs', file)),
  ];
  const links = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...readFileSync(page, 'utf8').matchAll(/\]\((?!http)([\w./-]*)(#[\w-]+)?\)/g)].map(([, to, anchor]) => [
        to ? join(dirname(page), to) : page,
        anchor,
      ]),
    );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(([file, anchor]) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)))).toEqual(
    [],
  );
});
