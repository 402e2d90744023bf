// Times each command through `git setup-cli`, and prints a Markdown table. An argument picks rows by a regex.
import { cpSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { PRESETS } from '../src/policy/presets.ts';
import { execute, type Job, measure } from './bench/measure.ts';
import { PEERS } from './bench/peers.ts';
import { withFiles, withPolicy, withRules, withWorktrees } from './bench/repositories.ts';
import type { Scratch } from './scratch.ts';

const SIX = 'claude codex copilot gemini opencode qwen';
const HELPER = '.git-paw/scripts/broker.sh status';
const EVERY_PRESET = Object.keys(PRESETS)
  .map((name) => `--preset ${name}`)
  .join(' ');

type Row = (repository: Scratch) => Job | undefined;

const ours = (args: string, ...words: string[]): string[] => ['git', 'setup-cli', ...args.split(' '), ...words];

/** A command, with what to apply before it and take back after it. */
const row =
  (command: string[], { applied, undo }: { applied?: string; undo?: string } = {}): Row =>
  (repository) => ({
    command,
    before: () => applied && execute(ours(`${applied} --yes`), repository),
    after: () => undo && execute(ours(`${undo} --undo --yes`), repository),
  });
const apply = (clis: string, items: string): Row => row(ours(`${clis} ${items} --yes`), { undo: clis });
const whileApplied = (command: string[], items = '--allowlist'): Row =>
  row(command, { applied: `claude ${items}`, undo: 'claude' });

const hook =
  (applied: string, program: (root: string) => string[], input: (root: string) => object): Row =>
  (repository) => ({
    ...row(['node', ...program(repository.root)], { applied, undo: applied.split(' ')[0] })(repository),
    command: ['node', ...program(repository.root)],
    input: JSON.stringify(input(repository.root)),
  });

const guard = (command: string): Row =>
  hook(
    'claude --allowlist --hooks',
    (root) => [join(root, '.git/setup-cli/guard.cjs'), '.git-paw/scripts/broker.sh'],
    (cwd) => ({ cwd, tool_name: 'Bash', tool_use_id: '1', tool_input: { command } }),
  );

const EVERYDAY: Record<string, Row> = {
  'dry run': row(ours('claude --allowlist --dry-run')),
  apply: apply('claude', '--allowlist'),
  undo: row(ours('claude --undo --yes'), { applied: 'claude --allowlist' }),
  doctor: whileApplied(ours('doctor')),
  explain: whileApplied(ours('explain', `git log -3 | head && ${HELPER}`)),
  'prune dry run': row(ours('claude --prune --dry-run')),
};
const OTHERS: Record<string, Row> = {
  prune: row(ours('claude --prune --yes'), { undo: 'claude --prune' }),
  repair: apply('claude', '--repair'),
  'all presets': apply('claude', EVERY_PRESET),
  'six CLIs': apply(SIX, '--preset guardrails'),
  'run --print': whileApplied(ours('run claude --print')),
};
const BARE_WORK = `for (const n of [1, 2]) require('child_process').spawn('git', ['rev-parse']).stdout.resume();
  require('crypto').createHash('sha256').digest();`;
const ONCE: Record<string, Row> = {
  'two git processes and a hash, alone': row(['node', '-e', BARE_WORK]),
  'dry run with no code cache': ({ root }) => {
    const copy = join(root, '..', 'uncached');
    cpSync('dist', copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
    return { command: [join(copy, 'git-setup-cli.cjs'), 'claude', '--allowlist', '--dry-run'] };
  },
  completion: row(ours('completion bash')),
  'guard hook': guard(HELPER),
  'guard hook, compound command': guard(`git status && ${HELPER} | head`),
  'Copilot hook': hook(
    'copilot --preset guardrails --preset secrets',
    (root) => [join(root, '.git/setup-cli/copilot-hook.cjs'), join(root, '.git/setup-cli/copilot-rules.json'), root],
    (cwd) => ({ cwd, toolName: 'bash', toolArgs: { command: 'npm test && git push' } }),
  ),
};
const POLICY = {
  'policy apply': apply('claude', '--policy policy.yaml'),
  doctor: whileApplied(ours('doctor'), '--policy policy.yaml'),
};

const INPUTS: [name: string, make: () => Scratch, rows: Record<string, Row>, runs: number][] = [
  ['20 rules', () => withRules(20), { ...EVERYDAY, ...OTHERS, ...ONCE, ...PEERS }, 61],
  ['2,000 rules', () => withRules(2000), { ...EVERYDAY, ...OTHERS }, 15],
  ['20,000 rules', () => withRules(20_000), { ...EVERYDAY, ...OTHERS }, 5],
  ['2,000-rule policy', () => withPolicy(2000), POLICY, 31],
  ['20,000-rule policy', () => withPolicy(20_000), POLICY, 5],
  ['50 worktrees', () => withWorktrees(50), EVERYDAY, 15],
  ['100,000 files', () => withFiles(100_000), EVERYDAY, 7],
];

const picked = new RegExp(process.argv[2] ?? '');
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}\n`);
console.log('| Input | Command | ms | Times node | Peak MB |\n|---|---|--:|--:|--:|');
for (const [input, make, rows, runs] of INPUTS) {
  const chosen = Object.entries(rows).filter(([name]) => picked.test(`${input} ${name}`));
  const repository = chosen.length > 0 ? make() : undefined;
  for (const [name, jobIn] of chosen) {
    const job = repository && jobIn(repository);
    const result = job && measure(job, repository, runs);
    const cells = result
      ? [result.ms.toFixed(0), result.ratio.toFixed(2), result.megabytes?.toFixed(0) ?? '']
      : ['not installable', '', ''];
    console.log(`| ${[input, name, ...cells].join(' | ')} |`);
  }
}
