import { Tally } from '../../../src/analysis/learn/tally.ts';
import { loadCli } from '../../../src/clis/index.ts';
import { asIfApplied } from '../../../src/plan/items/as-if.ts';
import { propose } from '../../../src/plan/items/proposal.ts';
import { snapshotOf } from '../../support/memory.ts';

/** A call is a command that ran, or the fields that differ from one. */
export function historyOf(calls, snapshot = snapshotOf({})) {
  const tally = new Tally(snapshot);
  for (const call of calls) {
    const fields = typeof call === 'string' ? { input: call } : call;
    tally.add('claude', { tool: 'shell', folder: '/repo', outcome: 'ran', ...fields });
  }
  return tally.history();
}

export async function learned(calls, files = {}, { cli = 'claude', ...options } = {}) {
  const snapshot = snapshotOf(files);
  const given = { learn: true, hooks: false, history: historyOf(calls), ...options };
  return (await propose([await loadCli(cli)], given, snapshot)).learned;
}

export const patterns = async (...given) => (await learned(...given)).rows.map(({ rule }) => rule.pattern);

/** Only the rules that would have ended a prompt. */
export const proven = async (...given) =>
  (await learned(...given)).rows.filter(({ saves }) => saves > 0).map(({ rule }) => rule.pattern);

/** What Claude Code does with each line, once the rules that are learned from `calls` are in force. */
export async function verdictsAfter(calls, files, lines) {
  const cli = await loadCli('claude');
  const after = await asIfApplied([cli], { learn: true, hooks: false, history: historyOf(calls) }, snapshotOf(files));
  const config = cli.read(after, { trusted: true });
  return lines.map((input) => cli.decide(config, { tool: 'shell', input }).verdict);
}
