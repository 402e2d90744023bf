import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';

// Each folder holds what a release wrote. Never regenerate one: every later release must still undo it.
test.each(['record-v1'])('%s is undone to the byte', (folder) => {
  const fixture = (name) => readFileSync(`fixtures/${folder}/${name}.json`, 'utf8');
  const repo = makeRepo();
  repo.write(LOCAL, fixture('applied'));
  repo.write(RECORD, fixture('record'));
  repo.write('.git/info/exclude', `/${LOCAL}\n`);
  for (const args of ['claude --undo --yes', 'claude --prune --undo --yes']) expect(repo.run(args).status).toBe(0);
  expect([repo.read(LOCAL), repo.read('.git/info/exclude'), repo.exists(RECORD)]).toEqual([
    fixture('original'),
    '',
    false,
  ]);
});

/** A fixture's names lack their first dot, and the hooks' programs are cut to a line, with their digests to match. */
function install(repo, folder) {
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!statSync(join(folder, name)).isFile()) continue;
    const text = readFileSync(join(folder, name), 'utf8');
    repo.write(`.${name}`, text.replaceAll('/the/repository', repo.root.replaceAll('\\', '/')));
  }
}

function setUpBy(release) {
  const repo = makeRepo(HELPERS);
  install(repo, `fixtures/${release}/original`);
  const original = repo.tree();
  install(repo, `fixtures/${release}/applied`);
  const undo = () => {
    for (const args of [`${CLIS} --undo`, 'claude --prune --undo']) expect(repo.run(`${args} --yes`).status).toBe(0);
  };
  return { repo, original, undo };
}

const CLIS = 'claude copilot gemini';
/** The commands that wrote each fixture. */
const COMMANDS = ['claude --prune', 'claude --allowlist --hooks', `${CLIS} --preset secrets`];

test('doctor calls the hooks of version 1 out of date, and misses no program that they never had', () => {
  const { checks } = JSON.parse(setUpBy('record-v1-hooks').repo.run('doctor claude --json').stdout);
  const aboutHooks = checks.filter(({ name }) => name === '--hooks');
  expect(aboutHooks.map(({ code }) => code).sort()).toEqual(['not-applied', 'out-of-date']);
});

describe.each(['record-v1-hooks', 'record-v2'])('%s', (release) => {
  test('is undone to the byte', () => {
    const { repo, original, undo } = setUpBy(release);
    undo();
    expect(repo.tree()).toEqual(original);
  });

  test("becomes what today's program writes in one sync, and is still undone to the byte", () => {
    const { repo, original, undo } = setUpBy(release);
    const sortedLines = (path) =>
      repo
        .read(path)
        .replaceAll(',', '')
        .split(/\s*\n\s*/)
        .sort();
    const state = () => ({
      files: Object.keys(repo.tree()),
      rules: Object.values(repo.json(LOCAL).permissions).map((list) => list.sort()),
      hooks: [repo.json(LOCAL).hooks, repo.json('.github/hooks/git-setup-cli.json').hooks],
      gemini: sortedLines('.gemini/setup-cli.toml'),
      findings: repo.findings(),
    });
    expect(repo.run('sync --allowlist --preset secrets --yes').status).toBe(0);
    expect([repo.json(RECORD).version, repo.run('sync').stdout]).toEqual([2, 'There is nothing to do.\n']);
    expect(repo.read(RECORD)).toContain('"keepIfUserAdds":true');
    const upgraded = state();
    undo();
    expect(repo.tree()).toEqual(original);
    for (const args of COMMANDS) repo.run(`${args} --yes`);
    expect(upgraded).toEqual(state());
  });
});
