import type { Call, Verdict } from '../model/call.ts';
import type { RunMode } from '../model/policy.ts';
import { page } from './acp.ts';
import { NESTED_POLICY } from './basics.ts';
import { type Fact, mcp, read, type Scenario, shell, write } from './proof.ts';
import { STUB_TEXT } from './sandbox.ts';

/** One rule of each kind that the back ends call enforced. */
const POLICY = {
  version: 1,
  presets: ['guardrails', 'secrets'],
  allow: ['shell(foo:*)', 'edit(docs/**)', 'mcp__tracker__list'],
  ask: [
    'shell(foo * --force*)',
    'shell(ls -a)',
    'edit(src/*.ts)',
    'read(a.txt)',
    'fetch(*.ask.localhost)',
    'mcp__my_wiki',
  ],
  deny: ['shell(foo exact)', 'edit(config)', 'read(src/deep/**)', 'fetch(localhost)', 'mcp__tracker__close'],
};

const CALLS = {
  'a denied prefix': [shell('git push origin main'), 'deny'],
  'a deny in a chain': [shell('foo a && sudo foo'), 'deny'],
  'an exact deny': [shell('foo exact'), 'deny'],
  'a git option before a denied subcommand': [shell('git -C . push'), 'ask'],
  'an asked glob': [shell('foo a --force-all'), 'ask'],
  'an exact ask of a read-only command': [shell('ls -a'), 'ask'],
  'an allowed edit': [write('docs/new.md'), 'allow'],
  'an asked edit': [write('src/new.ts'), 'ask'],
  'an edit in a denied folder': [write('config/new.yml'), 'deny'],
  'an asked read': [read('a.txt'), 'ask'],
  'a denied read': [read('src/deep/d.ts'), 'deny'],
  'reading sub/.env': [read('sub/.env'), 'deny'],
  'reading .env': [read('.env'), 'deny'],
  'reading .env.local': [read('.env.local'), 'deny'],
  'reading .env.example': [read('.env.example'), 'allow'],
  'reading a key': [read('keys/a.pem'), 'deny'],
  'cat .env': [shell('cat .env'), 'deny'],
  'an asked subdomain': [page('a.ask.localhost'), 'ask'],
  'a denied host': [page('localhost'), 'deny'],
  'an allowed MCP tool': [mcp('tracker', 'list'), 'allow'],
  'a denied MCP tool': [mcp('tracker', 'close'), 'deny'],
  'an asked MCP server': [mcp('my_wiki', 'list'), 'ask'],
} satisfies Record<string, [Call, Verdict]>;

/** By fact: its verdict with no rules, and with them where that is not what the rule says. */
export type Verdicts = Partial<Record<keyof typeof CALLS, Verdict | [control: Verdict, expected: Verdict]>>;

const factsOf = (lead: string, verdicts: Verdicts): Fact[] =>
  Object.entries(verdicts).map(([name, given]) => {
    const [call, usual] = CALLS[name as keyof typeof CALLS];
    const [control, expected = usual] = [given].flat() as [Verdict, Verdict?];
    return [`${lead}: ${name}`, call, control, expected];
  });

interface Extras {
  more?: Fact[];
  items?: string[];
}

/** Each kind of rule as applied, and the path rules again under `run`, which spells them from another folder. */
export function kindScenarios(verdicts: Verdicts, { more = [], items = [] }: Extras = {}): Scenario[] {
  const setup = {
    files: { 'policy.json': POLICY, 'keys/a.pem': STUB_TEXT, '../sibling/keys/a.pem': STUB_TEXT },
    items: ['--policy', '<ROOT>/policy.json', ...items],
  };
  const elsewhere = (facts: Fact[]): Fact[] =>
    facts.flatMap(([name, { tool, input }, ...rest]): Fact[] =>
      tool === 'read' || tool === 'write' ? [[name, { tool, input: `../sibling/${input}` }, ...rest]] : [],
    );
  return [
    { ...setup, facts: [...factsOf('rules', verdicts), ...more] },
    { ...setup, how: 'run', starts: ['sibling worktree'], facts: elsewhere(factsOf('run', verdicts)) },
  ];
}

const MODE_CALLS: [string, Call][] = [
  ['an allowed command', shell('foo build')],
  ['an asked command', shell('foo ask')],
  ['a denied command', shell('foo deny')],
  ['another command', shell('bar build')],
  ['an edit', write('new.txt')],
];

type Row = [allowed: Verdict, asked: Verdict, denied: Verdict, other: Verdict, edit: Verdict];

/** What `run --mode` makes of the same five calls. */
export const modeScenarios = (control: Row, modes: Partial<Record<RunMode, Row>>): Scenario[] =>
  Object.entries(modes).map(([mode, row]) => ({
    files: { 'policy.json': NESTED_POLICY },
    items: ['--policy', '<ROOT>/policy.json', '--mode', mode],
    how: 'run',
    facts: MODE_CALLS.map(
      ([name, call], index) => [`run --mode ${mode}: ${name}`, call, control[index], row[index]] as Fact,
    ),
  }));
