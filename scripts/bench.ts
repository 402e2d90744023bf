// Times each command through `git setup-cli`, and prints a Markdown table. An argument picks rows by a regex.
import { cpSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { WRITTEN_CLIS } from '../src/clis/index.ts';
import { PRESETS } from '../src/policy/presets.ts';
import { hookJob } from './bench/hooks.ts';
import { execute, type Job, measure } from './bench/measure.ts';
import { rulesync, safetyNet } from './bench/peers.ts';
import { commands, withFiles, withHistory, withPolicy, withRules, withWorktrees } from './bench/repositories.ts';
import type { Scratch } from './scratch.ts';

const ALL = WRITTEN_CLIS.join(' ');
const GUARDED = '--preset guardrails --preset secrets';
const EVERY_PRESET = Object.keys(PRESETS)
  .map((name) => `--preset ${name}`)
  .join(' ');
const COMPOUND = 'cd src && npm test -- --run 2>&1 | tail -n 5; git status --short';

/** `applied` is applied once, before the first run, and undone after the last. */
interface Row {
  applied?: string[];
  job(repository: Scratch): Job;
}

const ours = (args: string, ...words: string[]): string[] => ['git', 'setup-cli', ...args.split(' '), ...words];
const reading = (command: string[], ...applied: string[]): Row => ({ applied, job: () => ({ command }) });

/** A command that writes, with what puts the repository back before or after each run. */
const writing = (args: string, reset: { before?: string; after?: string }): Row => ({
  job: (repository) => ({
    command: ours(`${args} --yes`),
    before: () => reset.before && execute(ours(`${reset.before} --yes`), repository),
    after: () => reset.after && execute(ours(`${reset.after} --yes`), repository),
  }),
});
const apply = (args: string): Row => writing(args, { after: `${args} --undo` });

const hook = (cli: string, command: string, items = GUARDED): Row => ({
  applied: [`${cli} ${items}`],
  job: (repository) => hookJob(cli, command, repository),
});

const EVERYDAY: Record<string, Row> = {
  'dry run': reading(ours('claude --preset guardrails --dry-run')),
  apply: apply('claude --preset guardrails'),
  undo: writing('claude --undo', { before: 'claude --preset guardrails' }),
  doctor: reading(ours('doctor'), 'claude --preset guardrails'),
  explain: reading(ours('explain', 'git status && git push'), 'claude --preset guardrails'),
  'explain, with a suggested allow': reading(ours('explain', 'cargo test -p api'), 'claude --preset guardrails'),
  list: reading(ours('list'), 'claude --preset guardrails'),
  sync: reading(ours('sync --yes'), 'claude --preset guardrails'),
  diff: reading(ours('diff tighter~1 tighter')),
};
const OTHERS: Record<string, Row> = {
  allowlist: apply('claude --allowlist'),
  'one rule': apply('claude --allow shell(ruff)'),
  prune: apply('claude --prune'),
  repair: apply('claude --repair'),
  'all presets': apply(`claude ${EVERY_PRESET}`),
  'run --print': reading(ours('run claude --print'), 'claude --preset guardrails'),
  'six CLIs: apply': apply(`${ALL} ${GUARDED}`),
  'six CLIs: doctor': reading(ours('doctor'), `${ALL} ${GUARDED}`),
  'six CLIs: explain': reading(ours('explain all', COMPOUND), `${ALL} ${GUARDED}`),
  'six CLIs: sync': reading(ours('sync --yes'), `${ALL} ${GUARDED}`),
};
const ONCE: Record<string, Row> = {
  'dry run with no code cache': {
    job({ root }) {
      const copy = join(root, '..', 'uncached');
      cpSync('dist', copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
      return { command: [join(copy, 'git-setup-cli.cjs'), 'claude', '--preset', 'guardrails', '--dry-run'] };
    },
  },
  completion: reading(ours('completion bash')),
  'explain 5,000 commands': {
    applied: [`claude ${GUARDED}`],
    job: () => ({ command: ours('explain --stdin'), input: commands(5000).join('\n'), runs: 5 }),
  },
  'rulesync 17': { job: rulesync },
};
const HOOKS: Record<string, Row> = {
  ...Object.fromEntries(
    WRITTEN_CLIS.flatMap((cli) => [
      [`hook ${cli} one command`, hook(cli, 'git status')],
      [`hook ${cli} four commands`, hook(cli, COMPOUND)],
      [`hook ${cli} denies`, hook(cli, 'env git -C . push 2>&1')],
      [`hook ${cli} asks`, hook(cli, 'git stash drop')],
    ]),
  ),
  'hook claude user-level': {
    applied: [`claude ${GUARDED}`, 'claude --hooks --global'],
    job: (repository) => hookJob('claude', COMPOUND, repository, true),
  },
  'hook claude granted script': hook('claude', '.git-paw/scripts/broker.sh status', '--allowlist'),
  'hook cc-safety-net 2.4.5': { job: (repository) => safetyNet(COMPOUND, repository) },
};
const POLICY: Record<string, Row> = {
  apply: apply('claude --policy policy.yaml'),
  doctor: reading(ours('doctor'), 'claude --policy policy.yaml'),
  'hook claude four commands': hook('claude', COMPOUND, '--policy policy.yaml'),
};
const LEARN: Record<string, Row> = { learn: reading(ours('claude --learn --dry-run')) };

const INPUTS: [name: string, make: () => Scratch, rows: Record<string, Row>, runs: number][] = [
  ['20 rules', () => withRules(20), { ...HOOKS, ...EVERYDAY, ...OTHERS, ...ONCE }, 21],
  ['2,000 rules', () => withRules(2000), EVERYDAY, 11],
  ['20,000 rules', () => withRules(20_000), EVERYDAY, 3],
  ['2,000-rule policy', () => withPolicy(2000), POLICY, 11],
  ['50 worktrees', () => withWorktrees(50), EVERYDAY, 11],
  ['100,000 files', () => withFiles(100_000), EVERYDAY, 5],
  ['1 MB of history', () => withHistory(1), LEARN, 11],
  ['500 MB of history', () => withHistory(500), LEARN, 3],
];

const picked = new RegExp(process.argv[2] ?? '');
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}\n`);
console.log('| Input | Command | ms | Times node | Peak MB |\n|---|---|--:|--:|--:|');
for (const [input, make, rows, runs] of INPUTS) {
  const chosen = Object.entries(rows).filter(([name]) => picked.test(`${input} ${name}`));
  if (chosen.length === 0) continue;
  const repository = make();
  for (const [name, { applied = [], job }] of chosen) {
    for (const args of applied) execute(ours(`${args} --yes`), repository);
    const { ms, ratio, megabytes } = measure({ runs, ...job(repository) }, repository);
    for (const args of applied) execute(ours(`${args} --undo --yes`), repository);
    console.log(`| ${[input, name, ms.toFixed(0), ratio.toFixed(2), megabytes?.toFixed(0) ?? ''].join(' | ')} |`);
  }
}
