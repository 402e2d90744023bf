import { renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo, RECORD } from '../support/repo.ts';
import { settingsText } from '../support/settings-text.ts';

const APPLY = 'claude --allowlist --yes';
const UNDO = 'claude --undo --yes';
const BROKER = 'Bash(.git-paw/scripts/broker.sh *)';

/** As Claude Code does on "don't ask again". */
function edit(repo, change) {
  const settings = repo.json(LOCAL);
  change(settings.permissions);
  repo.write(LOCAL, JSON.stringify(settings, null, 4));
}

test('apply then undo restores any file byte for byte', () => {
  const repo = makeRepo(HELPERS);
  const property = fc.property(settingsText(), fc.constantFrom('', '*.log', '*.log\r\n'), (text, exclude) => {
    repo.write(LOCAL, text);
    repo.write('.git/info/exclude', exclude);
    const before = repo.tree();
    expect(repo.run(`${APPLY} --mode acceptEdits`).status).toBe(0);
    expect(repo.read(LOCAL)).toContain(BROKER);
    expect(repo.run(UNDO).status).toBe(0);
    expect(repo.tree()).toEqual(before);
  });
  fc.assert(property, { seed: 3, numRuns: 25 });
});

test('it needs consent, and a dry run writes nothing', () => {
  const repo = makeRepo(HELPERS);
  repo.run(APPLY);
  const applied = repo.tree();
  expect(repo.run('claude --undo').status).toBe(2);
  expect(repo.run('claude --undo --dry-run --json').json().files[0]).toMatchObject({
    action: 'delete',
    remove: { length: 33 },
  });
  expect(repo.tree()).toEqual(applied);
});

test('undoing one item gives back the state before it, record included', () => {
  const repo = makeRepo(HELPERS);
  const states = [];
  const items = ['--preset guardrails', '--allowlist', '--deny acme', '--preset git-paw-skills', '--mode plan'];
  for (const item of items) {
    states.push(repo.tree());
    expect(repo.run(`claude ${item} --yes`).status).toBe(0);
  }
  for (const item of items.toReversed()) {
    expect(repo.run(`claude ${item} --undo --yes`).status).toBe(0);
    expect(repo.tree()).toEqual(states.pop());
  }
});

describe('after other edits', () => {
  test("it keeps the user's entries, and the exclude line while our file stays", () => {
    const repo = makeRepo(HELPERS);
    const before = repo.tree();
    repo.run(APPLY);
    edit(repo, ({ allow }) => allow.splice(3, 0, 'Bash(make *)'));
    repo.run(UNDO);
    expect(repo.json(LOCAL)).toEqual({ permissions: { allow: ['Bash(make *)'] } });
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.run('claude --undo').text).toContain('nothing to do');
    rmSync(repo.path(LOCAL));
    repo.run(UNDO);
    expect(repo.tree()).toEqual(before);
  });

  test('it reports a changed entry, and leaves it', () => {
    const repo = makeRepo();
    repo.write(LOCAL, {});
    repo.run('claude --preset guardrails --yes');
    edit(repo, ({ deny }) => deny.splice(deny.indexOf('Bash(sudo *)'), 1, 'Bash(sudo:*)'));
    expect(repo.run(UNDO).text).toContain('Left alone, and dropped from the record: permissions.deny ? Bash(sudo *)');
    expect([repo.json(LOCAL), repo.exists(RECORD)]).toEqual([{ permissions: { deny: ['Bash(sudo:*)'] } }, false]);
  });

  test('it leaves a recorded entry that the item could not have written', () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, { permissions: { deny: ['Bash(rm *)'] } });
    repo.run(APPLY);
    const record = repo.json(RECORD);
    record.entries.push({ ...record.entries.findLast(({ path }) => path[1] === 'deny'), value: 'Bash(rm *)' });
    repo.write(RECORD, record);
    expect(repo.run(UNDO).text).toContain('not something that its item writes');
    expect(repo.json(LOCAL)).toEqual({ permissions: { deny: ['Bash(rm *)'] } });
  });

  test('it leaves a folder that we made and that is no longer empty', () => {
    const repo = makeRepo(HELPERS);
    repo.run(APPLY);
    repo.write('.claude/notes.md', 'mine');
    repo.run(UNDO);
    expect([repo.exists(LOCAL), repo.exists('.claude/notes.md'), repo.exists('.git/setup-cli')]).toEqual([
      false,
      true,
      false,
    ]);
  });
});

test.each([
  [LOCAL, BROKER],
  [LOCAL, 'Bash(bash ./.git-paw/scripts/sweep.sh:*)'],
  [LOCAL, 'Bash(.git-paw/*)'],
  [LOCAL, 'Bash(*broker.sh *)'],
  ['../home/.claude/settings.json', BROKER],
])('protections stay while %s allows %s', (file, grant) => {
  const repo = makeRepo(HELPERS);
  repo.write(file, { permissions: { allow: [grant] } });
  repo.run(APPLY);
  expect(repo.run(UNDO).text).toContain('These protections stay');
  expect(repo.json(LOCAL).permissions.deny).toHaveLength(3);
  expect(repo.json(LOCAL).permissions.allow ?? []).toEqual(file === LOCAL ? [grant] : []);
  repo.write(file, repo.read(file).replace(JSON.stringify(grant), ''));
  repo.run(UNDO);
  expect(repo.exists(LOCAL) && repo.read(LOCAL).includes('git-paw')).toBe(false);
  expect(repo.exists(RECORD)).toBe(false);
});

test('it works after the repository has moved', () => {
  const repo = makeRepo(HELPERS);
  repo.run(APPLY);
  renameSync(repo.root, `${repo.root} moved`);
  repo.root += ' moved';
  // The hook finds the new place, but looks in the old one first.
  expect(repo.findings()).toEqual(['out-of-date']);
  repo.run(UNDO);
  expect([repo.exists('.claude'), repo.exists(RECORD)]).toEqual([false, false]);
});

test('it works for an item that could no longer be applied', () => {
  const repo = makeRepo();
  const before = repo.tree();
  repo.run('gemini --preset guardrails --yes');
  repo.write(RECORD, repo.read(RECORD).replaceAll('preset:guardrails', 'allowlist'));
  expect(repo.run('gemini --allowlist --yes').status).toBe(2);
  expect(repo.run('gemini --allowlist --undo --yes').status).toBe(0);
  expect(repo.tree()).toEqual(before);
});

test("it names git-paw's own undo for what git-paw wrote", () => {
  const repo = makeRepo(HELPERS);
  repo.write(LOCAL, { permissions: { allow: [BROKER] } });
  repo.write('.git/git-paw/cli-setup.json', { schema_version: 1, entries: [{ cli: 'claude', value: BROKER }] });
  expect(repo.run(UNDO).text).toContain('git paw setup-cli claude --undo');
  expect(repo.json(LOCAL).permissions.allow).toEqual([BROKER]);
});

test("it leaves Gemini CLI's own policy folder in a list that the user has added to", () => {
  const repo = makeRepo();
  repo.run('gemini --preset guardrails --yes');
  const { policyPaths } = repo.json('.gemini/settings.json');
  repo.write('.gemini/settings.json', { policyPaths: [...policyPaths, 'mine.toml'] });
  repo.run('gemini --undo --yes');
  expect(repo.json('.gemini/settings.json').policyPaths).toEqual(['~/.gemini/policies', 'mine.toml']);
});

test('a kept protection that the user deletes is forgotten', () => {
  const repo = makeRepo(HELPERS);
  repo.write('../home/.claude/settings.json', { permissions: { allow: [BROKER] } });
  for (const args of [APPLY, UNDO]) repo.run(args);
  rmSync(repo.path(LOCAL));
  repo.run(UNDO);
  expect(repo.exists(RECORD)).toBe(false);
});

describe('--prune --undo', () => {
  test('keeps the protections for a grant that it brings back', () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, { permissions: { allow: ['Bash(.git-paw/scripts/sweep.sh *)'] } });
    for (const args of [`${APPLY} --prune`, `${APPLY} --prune --undo`]) repo.run(args);
    expect(repo.json(LOCAL).permissions).toMatchObject({ allow: { length: 1 }, deny: { length: 3 } });
  });

  test('puts a rule back in its place after an item has come and gone', () => {
    const repo = makeRepo(HELPERS);
    repo.write(LOCAL, {
      permissions: { allow: ['Write(a)', 'Write(b)', 'Bash(make *)', 'Write(c)', 'Bash(ls)', 'Write(d)'] },
    });
    const before = repo.tree();
    for (const args of [APPLY, 'claude --prune --yes', UNDO, `${UNDO} --prune`]) repo.run(args);
    expect(repo.tree()).toEqual(before);
  });

  test('is exact for the last rule in a file that we made', () => {
    const repo = makeRepo(HELPERS);
    repo.run(APPLY);
    edit(repo, ({ allow }) => allow.push('Bash(done)'));
    repo.run(UNDO);
    const before = repo.tree();
    for (const args of ['claude --prune --yes', 'claude --prune --undo --yes'])
      expect(repo.run(args).text).toContain('Bash(done)');
    expect(repo.tree()).toEqual(before);
  });

  test('brings back a rule that only looks as if it held a secret, and the plan says that the record has it', () => {
    const repo = makeRepo();
    const token = ['ghp', 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8'].join('_');
    const guess = `Bash(mysql -p${['hun', 'ter2'].join('')} db)`;
    repo.write(LOCAL, {
      permissions: { allow: [guess, `Bash(GH_TOKEN=${token} gh *)`, 'Bash(echo "PASS: build ok")'] },
    });
    expect(repo.run('claude --prune --yes').text).toMatch(/Gone for good.*GH_TOKEN.*stay in the private record.*mysql/);
    expect(repo.read(RECORD)).not.toContain(token);
    repo.run('claude --prune --undo --yes');
    expect(repo.json(LOCAL).permissions.allow).toEqual([guess, 'Bash(echo "PASS: build ok")']);
  });

  test('has no secret to bring back, even from a key that stood twice', () => {
    const repo = makeRepo();
    const token = ['ghp', 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8'].join('_');
    repo.write(LOCAL, `{"allowed_bash_prefixes":["gh ${token}"],"allowed_bash_prefixes":["ls"]}`);
    repo.run('claude --prune --yes');
    expect(repo.read(RECORD)).not.toContain(token);
    repo.run('claude --prune --undo --yes');
    expect(repo.json(LOCAL)).toEqual({ allowed_bash_prefixes: ['ls'] });
  });
});
