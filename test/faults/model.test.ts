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
const EVERYWHERE = [
  '--preset guardrails',
  '--preset guardrails --no-hooks',
  '--preset secrets',
  '--preset rust',
  '--preset git-local',
  '--mode plan',
  '--prune',
];
const SCOPES = {
  repository: {
    file: LOCAL,
    flag: '',
    items: [...EVERYWHERE, '--allowlist', '--allowlist --hooks', '--learn'],
    runs: 16,
  },
  global: { file: '../home/.claude/settings.json', flag: '--global', items: [...EVERYWHERE, '--hooks'], runs: 6 },
};
const stepAmong = (item) =>
  fc.oneof(
    { weight: 4, arbitrary: item.map((flags) => ({ run: `claude ${flags}` })) },
    {
      weight: 3,
      arbitrary: fc
        .oneof(item, fc.constant(''))
        .map((flags) => ({ run: `claude ${flags.replace('--no-hooks', '')} --undo` })),
    },
    { weight: 2, arbitrary: fc.constant({ run: 'sync' }) },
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

test.each(Object.keys(SCOPES))(
  "the user's entries survive any %s steps, and a last undo leaves none of ours",
  { timeout: 0 },
  (scope) => {
    const { file, flag, items, runs } = SCOPES[scope];
    const step = stepAmong(fc.constantFrom(...items));
    const repo = makeRepo(HELPERS);
    repo.remember('cargo test', 'git add a', 'mix test');
    const settings = () => (repo.exists(file) ? repo.json(file) : {});
    const entries = () =>
      Object.entries(settings().permissions ?? {}).flatMap(([key, value]) =>
        [value].flat().map((rule) => `${key} ${rule}`),
      );
    const succeed = (args) => expect(repo.run(`${args} ${flag} --yes`)).toMatchObject({ status: 0 });

    const property = fc.property(fc.array(step, { minLength: 8, maxLength: 14 }), (steps) => {
      for (const path of [file, '.git/setup-cli', '.git/info', '../home/.local'])
        rmSync(repo.path(path), { recursive: true, force: true });
      const theirs = new Set();
      const deleted = new Set();
      for (const { run, add, remove, reformat } of steps) {
        const { permissions = {}, ...rest } = settings();
        if (run) succeed(run);
        // One of ours that is deleted and typed in again cannot be told from ours, so the model never does that.
        if (add && !entries().includes(add.join(' ')) && !deleted.has(add.join(' '))) {
          repo.write(file, {
            ...rest,
            permissions: { ...permissions, [add[0]]: [...(permissions[add[0]] ?? []), add[1]] },
          });
          theirs.add(add.join(' '));
        }
        if (remove !== undefined && permissions.deny?.length) {
          const [rule] = permissions.deny.splice(remove % permissions.deny.length, 1);
          repo.write(file, { ...rest, permissions });
          theirs.delete(`deny ${rule}`);
          deleted.add(`deny ${rule}`);
        }
        if (reformat && repo.exists(file)) repo.write(file, reordered(settings()));
        expect(entries()).toEqual(
          expect.arrayContaining([...theirs].filter((entry) => !PRUNABLE.includes(entry.slice(6)))),
        );
      }
      succeed('claude --undo');
      succeed('claude --prune --undo');
      expect(entries().sort()).toEqual([...theirs].sort());
      expect(settings().hooks).toBeUndefined();
    });
    fc.assert(property, {
      seed: Number(process.env.SEED ?? 4),
      numRuns: Number(process.env.RUNS ?? runs),
      endOnFailure: true,
    });
  },
);
