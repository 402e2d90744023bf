import { isWritten } from '../../src/clis/cli.ts';
import { CLI_NAMES, loadCli } from '../../src/clis/index.ts';
import type { Scratch } from '../scratch.ts';
import { output, table } from './run.ts';

/** One rule of each kind, as the plan names it. */
const SAMPLES = [
  ...[
    'shell(make test *)',
    'shell(make check)',
    'shell(./tools/ci.sh *)',
    'edit(docs/**)',
    'fetch(docs.example.com)',
    'mcp__tracker',
  ].map((rule) => `allow ${rule}`),
  ...['shell(make release *)', 'edit(package.json)'].map((rule) => `ask ${rule}`),
  ...[
    'shell(git push *)',
    'shell(make clean)',
    'shell(rm * -rf*)',
    'edit(infra/**)',
    'read(config/prod.yml)',
    'fetch(example.org)',
    'mcp__tracker__close',
  ].map((rule) => `deny ${rule}`),
];

interface Gap {
  cli?: string;
  rule: string;
  reason: string;
}

export async function enforcement(repository: Scratch): Promise<string> {
  const clis = await Promise.all(CLI_NAMES.map(loadCli));
  const notes: string[] = [];
  const cell = (gap: Gap | undefined): string => {
    if (!gap) return 'yes';
    if (!notes.includes(gap.reason)) notes.push(gap.reason);
    return `no (${notes.indexOf(gap.reason) + 1})`;
  };
  const plan = (samples: string[], ...args: string[]): Gap[] => {
    const list = (effect: string): string[] =>
      samples.flatMap((text) => (text.startsWith(`${effect} `) ? text.slice(effect.length + 1) : []));
    repository.write(
      'policy.json',
      JSON.stringify({ version: 1, allow: list('allow'), ask: list('ask'), deny: list('deny') }),
    );
    return JSON.parse(output(repository, ...args, '--policy', 'policy.json', '--json')).notEnforced;
  };
  // Each rule is planned alone, as one rule can decide what becomes of another.
  const applied = SAMPLES.map((sample) => {
    const gaps = plan([sample], ...CLI_NAMES, '--dry-run');
    return [
      `\`${sample}\``,
      ...CLI_NAMES.map((name) => cell(gaps.find(({ cli, rule }) => cli === name && rule === sample))),
    ];
  });
  const runnable = clis.filter(({ launch }) => launch).map(({ name }) => name);
  const unscripted = SAMPLES.filter((sample) => !sample.includes('./'));
  const runs = runnable.map((name) => plan(unscripted, 'run', name));
  const run = unscripted.map((sample) => [
    `\`${sample}\``,
    ...runs.map((gaps) => cell(gaps.find(({ rule }) => rule === sample))),
  ]);
  const versions = clis.map((cli) => [
    `\`${cli.name}\``,
    cli.title,
    isWritten(cli) ? cli.provedAgainst.join(', ') : 'not proved',
    isWritten(cli)
      ? cli.targets.flatMap(({ file }) => (file.startsWith('<') ? [] : `\`${file}\``)).join(', ')
      : 'nothing: plan-only',
  ]);
  return [
    table(['Name', 'CLI', 'Proved against', 'Writes in the checkout'], versions),
    '## Applied, or in a snippet',
    table(['Rule', ...CLI_NAMES], applied),
    '## Through `run`',
    table(['Rule', ...runnable], run),
    '## Why not',
    notes.map((note, index) => `${index + 1}. ${note}`).join('\n'),
  ].join('\n\n');
}
