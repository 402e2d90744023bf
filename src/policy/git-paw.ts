import { posix } from 'node:path';
import type { NotEnforced } from '../model/policy.ts';
import type { Rule } from '../model/rule.ts';

/** The path of each helper. */
interface Layout {
  broker: string;
  docsFetch: string;
  sweep: string;
  /** The folder that holds them all. */
  shield: string;
}

const SCRIPTS = '.git-paw/scripts';
const SKILLS = '.git-paw/skills';

export const SCRIPTS_LAYOUT: Layout = {
  broker: `${SCRIPTS}/broker.sh`,
  docsFetch: `${SCRIPTS}/docs-fetch.sh`,
  sweep: `${SCRIPTS}/sweep.sh`,
  shield: SCRIPTS,
};

/** git-paw 0.20. */
export const SKILLS_LAYOUT: Layout = {
  broker: `${SKILLS}/coordination/scripts/broker.sh`,
  docsFetch: `${SKILLS}/docs-fetch/scripts/docs-fetch.sh`,
  sweep: `${SKILLS}/orchestrator/scripts/sweep.sh`,
  shield: SKILLS,
};

const SWEEP_GRANTS = {
  snapshot: "reads all agents' state",
  capture: 'reads one pane',
  status: "reads agents' status",
  'worktrees-status': 'reads git status',
  inbox: 'reads messages',
  'detect-stuck': 'looks for stuck agents',
  'stuck-eval': 'judges one stuck agent',
  'status-publish': 'publishes a status',
  learn: 'records a learning',
  events: 'reads broker events',
};

export interface Withheld {
  helper: 'docsFetch' | 'sweep';
  subcommands: string[];
  reason: string;
}

export const WITHHELD: Withheld[] = [
  { helper: 'docsFetch', subcommands: ['get'], reason: 'reads any URL or file' },
  { helper: 'sweep', subcommands: ['approve', 'tell'], reason: 'type into another pane' },
  {
    helper: 'sweep',
    subcommands: ['verified', 'feedback-gate', 'conflict-ack', 'answer', 'advanced-main'],
    reason: "speak with the supervisor's authority",
  },
  { helper: 'sweep', subcommands: ['classify'], reason: 'is being retired' },
];

export const withheldRows = (): NotEnforced[] =>
  WITHHELD.map(({ helper, subcommands, reason }) => ({
    rule: `${posix.basename(SCRIPTS_LAYOUT[helper])} ${subcommands.join(', ')}`,
    reason,
  }));

/** The edit denies for the helpers are not listed: every script grant brings its own. */
export function gitPawRules({ broker, docsFetch, sweep, shield }: Layout): Rule[] {
  const grant = (script: string, args: string, reason: string): Rule => ({
    effect: 'allow',
    tool: 'shell',
    pattern: `${script} ${args}`,
    reason,
    script,
    shield,
  });
  const protects = [shield, broker, docsFetch, sweep];
  const ask = (pattern: string, reason: string): Rule => ({ effect: 'ask', tool: 'shell', pattern, reason, protects });
  const config = { tool: 'edit', pattern: '**/.git-paw/config.toml', protects } as const;
  const typing = 'types into another pane, however it is called';
  const moving = 'a moved folder could swap the helpers';
  return [
    grant(broker, '*', 'talks to the broker'),
    grant(docsFetch, 'find *', 'searches the docs'),
    ...Object.entries(SWEEP_GRANTS).map(([name, reason]) => grant(sweep, `${name} *`, reason)),
    ask(`${sweep} approve *`, 'types into another pane'),
    { ...config, effect: 'ask', anchor: 'start', reason: 'the helpers take their settings from it' },
    ask('*sweep.sh approve*', typing),
    ask('*sweep.sh tell*', typing),
    ask('mv *.git-paw*', moving),
    ask('git mv *.git-paw*', moving),
    { ...config, effect: 'deny', anchor: 'disk', reason: 'an ask does not stop a shell command from writing it' },
  ];
}
