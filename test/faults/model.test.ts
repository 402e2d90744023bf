import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HELPERS, LOCAL, makeRepo } from '../support/repo.ts';

// The model is the user's own entries. Some are also rows of our tables, and two are ones that prune removes.
const PRUNABLE = ['Bash(done)', 'Write(src/**)'];
const THEIRS = [
  ...['Bash(make *)', 'Bash(cargo test:*)', 'Bash(git add *)', ...PRUNABLE].map((rule) => ['allow', rule]),
  ['ask', 'Bash(git setup-cli *--yes*)'],
  ['deny', 'Bash(sudo:*)'],
  ['deny', 'Read(//**/.env)'],
];
const item = fc.constantFrom(
  '--allowlist',
  '--allowlist --hooks',
  '--preset guardrails',
  '--preset secrets',
  '--preset rust',
  '--preset git-local',
  '--mode plan',
  '--prune',
);
const step = fc.oneof(
  { weight: 4, arbitrary: item.map((flags) => ({ run: flags })) },
  { weight: 3, arbitrary: fc.oneof(item, fc.constant('')).map((flags) => ({ run: `${flags} --undo` })) },
  { weight: 3, arbitrary: fc.constantFrom(...THEIRS).map((entry) => ({ add: entry })) },
  { weight: 1, arbitrary: fc.nat().map((index) => ({ remove: index })) },
  { weight: 1, arbitrary: fc.constant({ reformat: true }) },
);

const reordered = (value) =>
  typeof value !== 'object' || Array.isArray(value)
    ? value
    : Object.fromEntries(
        Object.entries(value)
          .reverse()
          .map(([key, child]) => [key, reordered(child)]),
      );

test("the user's entries survive any run of steps, and a last undo leaves none of ours", { timeout: 0 }, () => {
  const repo = makeRepo(HELPERS);
  const settings = () => (repo.exists(LOCAL) ? repo.json(LOCAL) : {});
  const entries = () =>
    Object.entries(settings().permissions ?? {}).flatMap(([key, value]) =>
      [value].flat().map((rule) => `${key} ${rule}`),
    );
  const succeed = (flags) => expect(repo.run(`claude ${flags} --yes`)).toMatchObject({ status: 0 });

  const property = fc.property(fc.array(step, { minLength: 8, maxLength: 14 }), (steps) => {
    for (const path of ['.claude', '.git/setup-cli', '.git/info'])
      rmSync(repo.path(path), { recursive: true, force: true });
    const theirs = new Set();
    const deleted = new Set();
    for (const { run, add, remove, reformat } of steps) {
      const { permissions = {}, ...rest } = settings();
      if (run) succeed(run);
      // One of ours that is deleted and typed in again cannot be told from ours, so the model never does that.
      if (add && !entries().includes(add.join(' ')) && !deleted.has(add.join(' '))) {
        repo.write(LOCAL, {
          ...rest,
          permissions: { ...permissions, [add[0]]: [...(permissions[add[0]] ?? []), add[1]] },
        });
        theirs.add(add.join(' '));
      }
      if (remove !== undefined && permissions.deny?.length) {
        const [rule] = permissions.deny.splice(remove % permissions.deny.length, 1);
        repo.write(LOCAL, { ...rest, permissions });
        theirs.delete(`deny ${rule}`);
        deleted.add(`deny ${rule}`);
      }
      if (reformat && repo.exists(LOCAL)) repo.write(LOCAL, reordered(settings()));
      expect(entries()).toEqual(
        expect.arrayContaining([...theirs].filter((entry) => !PRUNABLE.includes(entry.slice(6)))),
      );
    }
    succeed('--undo');
    succeed('--prune --undo');
    expect(entries().sort()).toEqual([...theirs].sort());
    expect(settings().hooks).toBeUndefined();
  });
  fc.assert(property, {
    seed: Number(process.env.SEED ?? 4),
    numRuns: Number(process.env.RUNS ?? 20),
    endOnFailure: true,
  });
});
