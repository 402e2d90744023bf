import { dump } from 'js-yaml';
import { expect, onTestFinished, test, vi } from 'vitest';
import { acme, HOOKED } from '../../src/harness/hook-facts.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { PROGRAM } from '../support/repo.ts';
import { testAgreement } from './agreement.ts';
import { PINS } from './pins.ts';

const CONFIGS = ['~/.config/opencode/opencode.json', 'opencode.json', 'sub/opencode.jsonc', '.opencode/opencode.json'];

const grammar = {
  pathPattern: [
    '‹¦¦¦*/¦**/¦./¦<ROOT>/›‹a.txt¦src¦src/*¦src/**¦src/*.ts¦docs/*¦.env¦.env*¦*.md¦*.ts¦?.txt›',
    '‹../*¦../*out/*¦~/*›',
  ],
  folderPattern: ['‹<BASE>/out/*¦<BASE>/out/**¦<BASE>/out¦~/*¦$HOME/*¦<BASE>/*¦*›'],
  otherKey: ['‹«server»_*¦«server»_list¦*_close¦«server»_clos? *¦write¦webfetch›'],
};

function commandPattern({ pick, upTo, commandIn }, calls) {
  const { words, text } = commandIn(calls);
  const start = words.slice(0, 1 + upTo(1)).join(' ');
  return pick([
    ...Array(4).fill(`${start} *`),
    `${start}*`,
    text,
    text,
    words.join(' '),
    `${start}:*`,
    `* ${words.at(-1)}`,
    `${start} ?`,
    '*>*',
  ]);
}

function permissionOf(random, calls) {
  const { pick, chance, make, some, upTo } = random;
  const effect = () => pick(['allow', 'allow', 'ask', 'deny']);
  const patterns = (most, pattern) =>
    chance(0.1) ? effect() : Object.fromEntries(some(1 + upTo(most), () => [chance(0.08) ? '*' : pattern(), effect()]));
  const entry = () =>
    pick([
      ...Array(4).fill(() => [
        pick(['bash', 'bash', 'bash', 'bas? *']),
        patterns(14, () => commandPattern(random, calls)),
      ]),
      ...Array(3).fill(() => [pick(['read', 'edit']), patterns(5, () => make('«pathPattern»'))]),
      () => ['external_directory', patterns(2, () => make('«folderPattern»'))],
      () => [make('«otherKey»'), effect()],
      () => [chance(0.3) ? '*' : make('«otherKey»'), effect()],
    ])();
  return Object.fromEntries(some(1 + upTo(4), entry));
}

function roundOf(random) {
  const { pick, chance } = random;
  const calls = random.calls({ read: 5, edit: 3, write: 3, fetch: 1, mcp: 2, shell: 40 });
  const maybe = (odds, make) => (chance(odds) ? make() : undefined);
  const permission = () => permissionOf(random, calls);
  const config = () => ({
    $schema: 'https://opencode.ai/config.json',
    permission: permission(),
    tools: maybe(0.15, () => ({ [pick(['bash', 'write', 'wiki*'])]: chance(0.3) })),
    agent: maybe(0.15, () => ({ [pick(['build', 'plan'])]: { permission: permission() } })),
  });
  const agent = maybe(0.3, () => ({
    '.opencode/agents/build.md': `---\ndescription: Builds\n${dump({ permission: permission() })}---\nBuild it.\n`,
  }));
  return {
    calls,
    cwd: random.start(),
    files: { ...Object.fromEntries(CONFIGS.map((file) => [file, config()])), ...agent },
  };
}

testAgreement('opencode', roundOf, { rounds: 1, grammar });

const pin = PINS.find(({ cli }) => cli.name === 'opencode');

// `opencode run` keeps the deny in both.
test.skipIf(!pin).each([
  ['"Use when: building"', 'deny'],
  ['Use when: building', 'allow'],
])("over ACP, an agent's deny beside the description %s gives %s", async (description, verdict) => {
  vi.stubEnv('PATH', pin.PATH);
  const sandbox = await openSandbox(PROGRAM);
  onTestFinished(sandbox.remove);
  const agent = `---\ndescription: ${description}\npermission:\n  bash:\n    "acme deploy *": deny\n---\nBuild.\n`;
  sandbox.write({ ...pin.proof.files, ...HOOKED.files, '.opencode/agents/build.md': agent });
  expect(await observe(pin.proof, sandbox, { calls: [acme('deploy a')] })).toEqual([verdict]);
});
