import { writeSync } from 'node:fs';
import { loadHistoryReaders } from '../../clis/index.ts';
import { readHistory } from '../../host/history.ts';
import type { History } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';
import { isTerminal, STDERR } from '../ui/output.ts';

/** On a terminal, one line shows the progress, and is wiped at the end. */
export async function historyWithProgress(snapshot: Snapshot): Promise<History> {
  const readers = await loadHistoryReaders();
  if (!isTerminal(STDERR)) return readHistory(readers, snapshot);
  let shown = '';
  const history = readHistory(readers, snapshot, (share) => {
    const line = `Reading the agents' history: ${String(Math.min(100, Math.floor(share * 100))).padStart(3)}%`;
    if (line !== shown) writeSync(STDERR, `\r${line}`);
    shown = line;
  });
  if (shown) writeSync(STDERR, `\r${' '.repeat(shown.length)}\r`);
  return history;
}
