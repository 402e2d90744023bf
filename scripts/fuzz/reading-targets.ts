import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { WrittenCli } from '../../src/clis/cli.ts';
import { answererFor, nativeJudge } from '../../src/clis/hook-answer.ts';
import { loadHistoryReaders } from '../../src/clis/index.ts';
import { effectsOf } from '../../src/engine/effects/index.ts';
import { matchesRegex } from '../../src/engine/judge/regex.ts';
import { readHistory } from '../../src/host/history.ts';
import type { Call } from '../../src/model/call.ts';
import { mergedPolicy, TABLES, tableItem } from '../../src/policy/item.ts';
import { after, filesOf, snapshotOf } from './memory.ts';
import { mutated, mutatedJson, pick, type Random } from './mutate.ts';
import { HARMFUL_COMMANDS, READ_FILES, SESSIONS } from './reading-seeds.ts';
import { COMMANDS } from './seeds.ts';
import { type Case, WRITTEN } from './targets.ts';

const LONGEST_LINE = 64 * 1024;
const LINES = [...COMMANDS, ...HARMFUL_COMMANDS];
const PLACE = snapshotOf(
  filesOf({
    '/repo/.git/HEAD': 'ref: refs/heads/main\n',
    '/repo/.git/config': '[alias]\n\tup = push\n\tloop = loop\n',
    '/repo/.git-paw/scripts/broker.sh': '',
    '/repo/sub/.env': 'KEY=1\n',
    '/repo/tools/ci.sh': 'git push\n',
  }),
);
const { rules } = mergedPolicy(
  [...TABLES].filter(([id]) => /guardrails|secrets|allowlist/.test(id)).map(([id, table]) => tableItem(id, table)),
);
const CALLS: Call[] = [
  ...['git push', 'npm run a && cat .env'].map((input): Call => ({ tool: 'shell', input })),
  { tool: 'read', input: `${'a'.repeat(40)}.env` },
  { tool: 'edit', input: 'src/a.ts' },
  { tool: 'fetch', input: 'https://b.a.test/' },
  { tool: 'mcp', input: 's__t' },
];

/** Now and then one line stands inside another, or is repeated up to the limit. */
function lineFrom(random: Random): string {
  const [line, inner] = [mutated(random, pick(random, LINES)), mutated(random, pick(random, LINES))];
  if (random(200) === 0) return `${line}\n`.repeat(LONGEST_LINE / (line.length + 1));
  const at = random(line.length + 1);
  return random(3) > 0 ? line : line.slice(0, at) + pick(random, [inner, ` $(${inner}) `]) + line.slice(at);
}

const isJson = (text: string): boolean => text.startsWith('{');

/** Node 20 has none, and there the program does not read OpenCode's history either. */
const sqlite = process.getBuiltinModule('node:sqlite') as
  | { DatabaseSync: new (path: string) => { exec(sql: string): void; close(): void } }
  | undefined;
const READABLE_SESSIONS = SESSIONS.filter(([path]) => sqlite || !path.endsWith('.db'));

function writeDatabase(path: string, text: string): void {
  const database = new (sqlite ?? assert.fail()).DatabaseSync(path);
  const rows = text.split('\n').map((line) => `(1, cast(x'${Buffer.from(line).toString('hex')}' as text))`);
  database.exec(`pragma synchronous = off; create table session (id, directory); create table part (session_id, data);
    insert into session values (1, '/repo'); insert into part values ${rows.join()}`);
  database.close();
}

function readingCase(cli: WrittenCli, random: Random): Case {
  const [, path, seed] = pick(
    random,
    READ_FILES.filter(([name]) => name === cli.name),
  );
  const text =
    isJson(seed) && random(4) > 0 ? JSON.stringify(mutatedJson(random, JSON.parse(seed))) : mutated(random, seed);
  const line = mutated(random, pick(random, LINES));
  const run = async (): Promise<void> => {
    const config = cli.read(snapshotOf(filesOf({ [path]: text })), { trusted: true });
    for (const source of [...config.rules, ...config.settings]) assert(source.line() >= 1);
    for (const call of [...CALLS, { tool: 'shell' as const, input: line }]) cli.decide(config, call);
  };
  return { input: { path, text, line }, run };
}

export const READING_TARGETS: Record<string, (random: Random) => Case> = {
  effects(random) {
    const input = { line: lineFrom(random), shell: random(8) === 0 ? ('powershell' as const) : ('bash' as const) };
    return { input, run: async () => effectsOf(input.line, { ...PLACE, shell: input.shell }) };
  },

  /** Without the program's own deadline and catch, which would hide a find. */
  hook(random) {
    const cli = pick(random, WRITTEN);
    const isTooLong = random(100) === 0;
    const tool = isTooLong || random(5) > 0 ? 'shell' : pick(random, ['read', 'edit', 'fetch', 'mcp'] as const);
    const text = lineFrom(random).padEnd(isTooLong ? LONGEST_LINE + 1 : 0, ' x');
    const input = { cli: cli.name, tool, input: text } as const;
    const applied = [{ rules, scripts: {}, clis: [cli.name], folder: PLACE.ownFolder, commonDir: PLACE.commonDir }];
    const run = async (): Promise<void> => {
      const native = nativeJudge(() => cli);
      const answer = answererFor(
        cli.name,
        { start: '/repo', cwd: '/repo' },
        { ...PLACE, applied, matchesRegex },
        native,
      );
      const found = answer([input]);
      assert(found || !isTooLong, 'a line past the limit is left to the CLI');
    };
    return { input, run };
  },

  ...Object.fromEntries(WRITTEN.map((cli) => [`read-${cli.name}`, (random: Random) => readingCase(cli, random)])),

  histories(random) {
    const [path, records] = pick(random, READABLE_SESSIONS);
    const changed = (record: (typeof records)[number]): string =>
      random(4) === 0 ? mutated(random, JSON.stringify(record)) : JSON.stringify(mutatedJson(random, record));
    const text = records
      .flatMap((record) => [...(random(2) === 0 ? [JSON.stringify(record)] : []), changed(record)])
      .join('\n')
      .replaceAll('npm test -- a', () => JSON.stringify(random(2) === 0 ? lineFrom(random) : 'make a').slice(1, -1));
    const learner = random(10) === 0 && pick(random, WRITTEN).name;
    const run = async (): Promise<void> => {
      const home = mkdtempSync(join(tmpdir(), 'setup-cli-fuzz-'));
      try {
        mkdirSync(dirname(join(home, path)), { recursive: true });
        (path.endsWith('.db') ? writeDatabase : writeFileSync)(join(home, path), text);
        const named = filesOf({ [join(home, '.gemini/tmp/repo/.project_root')]: '/repo' });
        const history = readHistory(await loadHistoryReaders(), { ...snapshotOf(named), home });
        if (learner) await after(new Map(), [learner], { learn: true, history });
      } finally {
        rmSync(home, { recursive: true });
      }
    };
    return { input: { path, text, learner }, run };
  },
};
