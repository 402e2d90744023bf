import { expect, onTestFinished, test, vi } from 'vitest';
import { API_KEY, PROMPT } from '../../src/harness/model.ts';
import { read, STARTS, shell, write } from '../../src/harness/proof.ts';
import { geminiApi } from '../../src/harness/protocols/gemini.ts';
import { openSandbox, STUB_SCRIPT } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

const B = '.git-paw/scripts/broker.sh';
const OTHER = '#!/bin/sh\necho other\n';
const POLICY = {
  version: 1,
  ask: ['shell(foo ask:*)'],
  deny: ['shell(foo purge:*)', 'read(**/*.secret)', 'edit(config)'],
};
const ITEMS = ['--policy', '<ROOT>/policy.json'];

/** Gemini CLI runs no hook over ACP. With `-p` an ask is a refusal, in words of its own. */
async function driveGeminiHeadless({ calls, serve, start }) {
  const model = await serve(geminiApi);
  const steps = calls.map(({ tool, input, content }, index) => ({
    id: `call_${index}`,
    ...{
      shell: { name: 'run_shell_command', input: { command: input } },
      read: { name: 'read_file', input: { file_path: input } },
      write: { name: 'write_file', input: { file_path: input, content } },
    }[tool],
  }));
  model.play(steps);
  const env = { GOOGLE_GEMINI_BASE_URL: model.url, GEMINI_API_KEY: API_KEY, GEMINI_CLI_NO_RELAUNCH: 'true' };
  await start(['-p', PROMPT, '--yolo', '-m', 'gemini-2.5-flash'], { ...model.proxy, ...env }).finish();
  return steps.map(({ id }) => {
    const text = model.results.get(id)?.text ?? '';
    return /stub ran/.test(text) ? 'allow' : /denied by policy|confirmation/.test(text) ? 'ask' : `error: ${text}`;
  });
}

/** So that nothing but a rule stops a call. */
const OPEN = {
  claude: ['--allowedTools', 'Bash,Write,Read'],
  copilot: ['--allow-all-tools', '--allow-all-paths'],
  qwen: ['--approval-mode', 'yolo'],
};

async function prepare({ cli, proof, PATH }, flags = OPEN[cli.name] ?? []) {
  vi.stubEnv('PATH', PATH);
  const sandbox = await openSandbox(PROGRAM);
  onTestFinished(sandbox.remove);
  const secrets = Object.values(STARTS).map((folder) => [`${folder}/a.secret`, 'x\n']);
  sandbox.write({ ...proof.files, 'policy.json': POLICY, ...Object.fromEntries(secrets) });
  const base = cli.name === 'gemini' ? driveGeminiHeadless : proof.drive;
  const drive = (session) => base({ ...session, start: (args, env) => session.start([...args, ...flags], env) });
  return {
    sandbox,
    apply: (...args) => sandbox.setupCli([cli.name, ...args, '--yes']),
    async verdicts(calls, visit = {}) {
      const seen = await observe({ ...proof, drive }, sandbox, { ...visit, calls });
      return seen.map((verdict) => (/^error:.*git setup-cli: /s.test(verdict) ? 'deny' : verdict));
    },
  };
}

/** Spellings that no CLI's own rules stop. */
const HIDDEN = [shell(`env sh -c 'foo -v "purge" x' 2>&1`), shell('F=a.secret; sort $F')];

test.each(PINS)("$id runs the repository's hook", async (pin) => {
  const { sandbox, apply, verdicts } = await prepare(pin);
  await apply(...ITEMS);
  if (pin.cli.name === 'codex') await apply('--hooks', '--global');
  // Qwen Code is driven over ACP, where it refuses a hook's ask.
  const canAsk = ['claude', 'copilot'].includes(pin.cli.name);
  const rows = [
    [shell('foo build 2>&1'), 'allow'],
    ...HIDDEN.map((call) => [call, 'deny']),
    [write('config/new.yml'), 'deny'],
    ...(pin.cli.name === 'codex' ? [] : [[read('a.secret'), 'deny']]),
    [shell('foo ask'), pin.cli.name === 'qwen' ? 'deny' : 'ask'],
    [shell(`sh -c 'env foo ask'`), canAsk ? 'ask' : 'deny'],
    [shell('echo {} > .git/setup-cli/record.json'), canAsk ? 'ask' : 'deny'],
  ];
  const seen = await verdicts(rows.map(([call]) => call));
  expect(rows.map(([call], index) => [call, seen[index]])).toEqual(rows);

  const parts = ['hook', 'judge'].map((part) => [`${pin.cli.name}-${part}.cjs`, null]);
  for (const folder of ['.git/setup-cli', '~/.local/state/git-setup-cli']) {
    sandbox.write(Object.fromEntries(parts.map(([name]) => [`${folder}/${name}`, null])));
  }
  expect(await verdicts([shell('foo build')])).toEqual([canAsk ? 'ask' : 'deny']);
});

test.each(PINS)("$id runs the user's hook in a worktree", async (pin) => {
  const { apply, verdicts } = await prepare(pin);
  await apply(...ITEMS);
  await apply('--hooks', '--global');
  const cwd = STARTS['sibling worktree'];
  const calls = [shell('foo build'), ...HIDDEN, write(`${cwd}/config/new.yml`)];
  expect(await verdicts(calls, { cwd })).toEqual(['allow', 'deny', 'deny', 'deny']);
});

test.each(PINS.filter(({ cli }) => cli.name !== 'gemini'))('$id takes the hook for one run', async (pin) => {
  const { verdicts } = await prepare(pin);
  const visit = { cwd: STARTS.subdirectory, run: [pin.cli.name, ...ITEMS] };
  expect(await verdicts([shell('foo build'), ...HIDDEN], visit)).toEqual(['allow', 'deny', 'deny']);
});

/** Ways to spell a call that the grant covers. */
const SPELLINGS = [
  B,
  `${B}  a\tb`,
  `"${B}" a`,
  `'.git-paw'/scripts/bro"ker".sh a`,
  ...['timeout 5', 'nice -n 1', 'nohup', 'time', 'stdbuf -oL', 'command', 'CI=1'].map((lead) => `${lead} ${B} a`),
  `echo a | xargs ${B}`,
  `ls && ${B} a 2>&1 | head -1`,
  `for n in 1; do ${B} a; done`,
  `! ${B} a`,
  'timeout 5 .git-paw/scripts/broker\\.sh a',
  `${B} publish '{"a": 1}'`,
  `${B} publish <<'EOF'\ntext\nEOF`,
  `cd . && ${B} a`,
];

/** Only some versions take these for the grant. */
const COMPOSED = ['X=broker; .git-paw/scripts/$X.sh a', 'export X=broker; timeout 5 ".git-paw/scripts/$X.sh" a'];

test.each(PINS.filter(({ cli }) => cli.name === 'claude'))('$id asks for a swapped script', async (pin) => {
  const { sandbox, apply, verdicts } = await prepare(pin, []);
  await apply('--allowlist');
  const before = await verdicts(SPELLINGS.map(shell));
  sandbox.write({ [B]: OTHER });
  const after = await verdicts([...SPELLINGS, ...COMPOSED].map(shell));
  const rows = SPELLINGS.map((command, index) => [command, before[index], after[index]]);
  expect(rows).toEqual(SPELLINGS.map((command) => [command, 'allow', 'ask']));
  expect(after.slice(SPELLINGS.length)).toEqual(['ask', 'ask']);

  const cwd = STARTS['sibling worktree'];
  sandbox.write({ [`${cwd}/${B}`]: STUB_SCRIPT, [`${cwd}/sub/${B}`]: OTHER });
  expect(await verdicts([B, `cd sub && ${B}`].map(shell), { cwd })).toEqual(['allow', 'ask']);
});

test.each(PINS.filter(({ cli }) => cli.name === 'copilot'))("$id is left alone by Claude Code's hook", async (pin) => {
  const { sandbox, verdicts } = await prepare(pin);
  await sandbox.setupCli(['claude', ...ITEMS, '--yes']);
  expect(await verdicts([shell('foo purge')])).toEqual(['allow']);
  sandbox.write({ '.git/setup-cli/claude-hook.cjs': null });
  expect(await verdicts([shell('foo purge')])).toEqual(['allow']);
});

test.each(PINS.filter(({ cli }) => cli.name === 'qwen'))('$id does not run code in front of an allow', async (pin) => {
  const { apply, verdicts } = await prepare(pin, ['--approval-mode', 'default']);
  await apply('--allow', 'foo *');
  expect(await verdicts([shell('foo a'), shell('X="$(bar)" foo a')])).toEqual(['allow', 'deny']);
});
