import { parseCommandLine } from '../../../src/engine/shell/parse.ts';
import { STARTS } from '../../../src/harness/proof.ts';
import { GRAMMAR } from './grammar.ts';
import { randomFrom } from './random.ts';

export const CALLS_A_ROUND = 50;
const MODES = [
  'default',
  'default',
  'default',
  'acceptEdits',
  'acceptEdits',
  'plan',
  'dontAsk',
  'bypassPermissions',
  'auto',
];
const FILES = ['local', 'local', 'local', 'local', 'user', 'shared'];

/** A rule such as people write for this command: its first words and a wildcard, or all of it. */
function ruleFor(line, { pick, upTo }) {
  const { text, words } = pick(parseCommandLine(line.replace(/<(ROOT|BASE)>/g, '@$1@')).commands) ?? {
    text: line,
    words: [],
  };
  const head = words.slice(0, 1 + upTo(1)).map((word) => word.text);
  const start = head.join(' ');
  const forms = [`${start} *`, `${start} *`, `${start} *`, `${start}:*`, `${start}:*`, `${start}*`, start, text, line];
  return `Bash(${pick([...forms, `${head[0]} * ${words.at(-1)?.text}`]).replace(/@(ROOT|BASE)@/g, '<$1>')})`;
}

/** One start of Claude Code: where, in which mode, with which settings, and the calls to try. */
export function roundOf(seed) {
  const random = randomFrom(seed);
  const { pick, chance, upTo } = random;
  const make = (name) => random.expand(`«${name}»`, GRAMMAR);
  const some = (count, action) => Array.from({ length: count }, action);
  // The file tools go first, while the files are still there.
  const others = [
    ...some(3, () => ({ tool: 'read', input: make('existing') })),
    ...some(3, () => ({ tool: 'edit', input: make('existing') })),
    ...some(3, () => ({ tool: 'write', input: make('fresh') })),
    ...some(2, () => ({ tool: 'fetch', input: make('url') })),
  ].filter((call, index, all) => call.tool === 'fetch' || all.findIndex(({ input }) => input === call.input) === index);
  const lines = some(CALLS_A_ROUND - others.length, () => make('line'));

  const settings = Object.fromEntries(FILES.map((file) => [file, { allow: [], ask: [], deny: [] }]));
  const add = (list, rule) => settings[pick(FILES)][list].push(rule);
  some(upTo(40), () => add('allow', ruleFor(pick(lines), random)));
  some(upTo(6), () => add(pick(['ask', 'deny']), ruleFor(pick(lines), random)));
  some(upTo(10), () => add(pick(['allow', 'allow', 'ask', 'deny', 'deny']), make('otherRule')));
  if (chance(0.25)) add(pick(['allow', 'allow', 'allow', 'allow', 'ask', 'deny']), make('wholeTool'));
  if (chance(0.15)) settings[pick(FILES)].additionalDirectories = [pick(['<BASE>/out', '<ROOT>'])];
  return {
    mode: pick(MODES),
    cwd: pick(['.', '.', '.', '.', ...Object.values(STARTS)]),
    trusted: chance(0.5),
    settings,
    calls: [...others, ...lines.map((input) => ({ tool: 'shell', input }))],
  };
}
