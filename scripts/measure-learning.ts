// Usage: tsx scripts/measure-learning.ts COMMANDS.jsonl [--rules]
// Each line is {source, run, command}, in order, with @ROOT@ for the project's folder. The commands are only read.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countOf, promptsOf } from '../src/analysis/learn/replay.ts';
import { Tally } from '../src/analysis/learn/tally.ts';
import { groupBy } from '../src/basics/collections.ts';
import { cli } from '../src/clis/claude/index.ts';
import { openDisk } from '../src/host/disk.ts';
import type { History } from '../src/model/history.ts';
import type { Snapshot } from '../src/model/place.ts';
import { asIfApplied } from '../src/plan/items/as-if.ts';
import { emptyRecord } from '../src/plan/record.ts';

interface Command {
  source: string;
  run: string;
  command: string;
}

const [file = '', flag] = process.argv.slice(2);
const home = realpathSync(mkdtempSync(join(tmpdir(), 'learn-')));
const root = join(home, 'project');
const commonDir = join(root, '.git');
const empty: Snapshot = {
  ...{ cwd: root, checkout: root, root, commonDir, worktrees: [root], linked: false, home, env: {} },
  ...{ scope: 'repository', ownFolder: join(commonDir, 'setup-cli'), record: emptyRecord(), userRecord: emptyRecord() },
  ...{ platform: process.platform, uid: process.getuid?.(), disk: openDisk(), tracked: new Set(), ignored: new Map() },
  gitTracks: () => false,
  node: process.execPath,
  program: (name) => name,
};

function historyOf(runs: Command[][]): History {
  const tally = new Tally(empty);
  for (const { command } of runs.flat())
    tally.add(cli.name, { tool: 'shell', input: command.replaceAll('@ROOT@', root), folder: root, outcome: 'ran' });
  return tally.history();
}

function promptsIn({ habits }: History, snapshot: Snapshot): number {
  const config = cli.read(snapshot, { trusted: true });
  return countOf(promptsOf(habits, (call) => cli.decide(config, call)));
}

const commands: Command[] = JSON.parse(`[${readFileSync(file, 'utf8').trim().split('\n')}]`);
const shares: [number, number][] = [];
for (const [source, own] of groupBy(commands, (command) => command.source)) {
  const runs = [...groupBy(own, ({ run }) => run).values()];
  const half = Math.floor(runs.length / 2);
  const [earlier, later] = [historyOf(runs.slice(0, half)), historyOf(runs.slice(half))];
  const before = promptsIn(later, empty);
  const removedBy = async (history: History): Promise<number> => {
    const learned = await asIfApplied([cli], { learn: true, hooks: false, history }, empty);
    const rules = learned.record.items.flatMap(({ policy }) => policy.rules.filter(({ effect }) => effect === 'allow'));
    if (flag === '--rules') console.log(`  ${rules.map(({ pattern }) => pattern).join(', ')}`);
    return 100 * (1 - promptsIn(later, learned) / before);
  };
  const share: [number, number] = [await removedBy(earlier), await removedBy(later)];
  shares.push(share);
  console.log(`${source}: ${before} prompts, ${share[0].toFixed(1)}% removed, ${share[1].toFixed(1)}% with hindsight`);
}
const mean = (at: 0 | 1): string => (shares.reduce((sum, share) => sum + share[at], 0) / shares.length).toFixed(1);
console.log(`mean: ${mean(0)}% removed, ${mean(1)}% with hindsight`);
rmSync(home, { recursive: true });
