// Compares the matcher with the real Claude Code on generated rules and calls.
// DIFFERENTIAL_SEED (default 900) and DIFFERENTIAL_CALLS (default 1,000) choose the cases.
import { appendFileSync, symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { readLayers } from '../../src/clis/claude/layers.ts';
import { contextOf } from '../../src/clis/claude/match/context.ts';
import { decide } from '../../src/clis/claude/match/decide.ts';
import { MAIN_CLI } from '../../src/clis/index.ts';
import { openSandbox, STUB_SCRIPT } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { openDisk } from '../../src/host/disk.ts';
import { LOCAL, PROGRAM } from '../support/repo.ts';
import { STUBS } from './differential/grammar.ts';
import { CALLS_A_ROUND, roundOf } from './differential/rounds.ts';
import { PINS } from './pins.ts';

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 900);
const CALLS = Number(process.env.DIFFERENTIAL_CALLS ?? 1000);
/** The matcher models the newest version. */
const pin = PINS.find(({ cli, version }) => cli.name === MAIN_CLI && version === cli.provedAgainst[0]);

function furnish(sandbox, { cwd, settings, trusted }) {
  sandbox.write({
    ...Object.fromEntries(STUBS.map((name) => [`../bin/${name}`, STUB_SCRIPT])),
    '.git/info/exclude': '.claude/\n',
    [LOCAL]: { permissions: settings.local },
    [`${cwd}/.claude/settings.json`]: { permissions: settings.shared },
    '~/.claude/settings.json': { permissions: settings.user },
    '~/.claude.json': { projects: { '<ROOT>': { hasTrustDialogAccepted: trusted } } },
  });
  symlinkSync(sandbox.path('docs'), sandbox.path('inward'));
  symlinkSync(sandbox.path('../out'), sandbox.path('outward'));
}

function predict(sandbox, { cwd, mode, calls }) {
  const { root, home, env } = sandbox;
  const checkout = sandbox.path(cwd === 'sub' ? '.' : cwd);
  const place = { cwd: sandbox.path(cwd), root, checkout, home, env, disk: openDisk(), tracked: new Set() };
  const context = contextOf(readLayers(place), place, mode);
  return calls.map(({ tool, input }) =>
    decide(
      { tool, input: tool === 'shell' || tool === 'fetch' ? sandbox.expand(input) : sandbox.path(input) },
      context,
    ),
  );
}

async function inSandbox(round, action) {
  const sandbox = await openSandbox(PROGRAM);
  try {
    furnish(sandbox, round);
    return await action(sandbox);
  } finally {
    sandbox.remove();
  }
}

/** With nobody to answer prompts, Claude Code refuses what it would have asked about. */
const unattended = {
  ...pin?.proof,
  drive(session) {
    const start = (args, ...rest) =>
      session.start(args.toSpliced(args.indexOf('--permission-prompt-tool'), 2), ...rest);
    return pin.proof.drive({ ...session, start });
  },
};

/** Until a session has run a command, Claude Code knows no shell variables and asks about loops and assignments. */
async function observeWarm(proof, sandbox, visit) {
  const calls = [{ tool: 'shell', input: 'true' }, ...visit.calls];
  return (await observe(proof, sandbox, { ...visit, calls })).slice(1);
}

async function play(seed) {
  const round = roundOf(seed);
  const [predicted, observed] = await inSandbox(round, async (sandbox) => [
    predict(sandbox, round),
    await observeWarm(pin.proof, sandbox, round),
  ]);
  // A program that answers prompts, as the driver does, is asked about some lines that simply run in a terminal.
  const stopped = round.calls.filter(
    ({ tool }, index) => tool === 'shell' && ['ask', 'deny'].includes(observed[index]),
  );
  const again = await inSandbox(round, (sandbox) => observeWarm(unattended, sandbox, { ...round, calls: stopped }));
  return round.calls.map((call, index) => {
    const { verdict, parts } = predicted[index];
    const real = again[stopped.indexOf(call)] === 'allow' ? 'allow' : observed[index];
    const why = parts.map(({ reason, rule }) => rule?.text ?? reason);
    return { seed, mode: round.mode, cwd: round.cwd, ...call, real, predicted: verdict, why };
  });
}

test.skipIf(!pin)(`explain agrees with Claude Code on generated calls (seed ${SEED})`, async () => {
  vi.stubEnv('PATH', pin.PATH);
  const all = [];
  for (let round = 0; round * CALLS_A_ROUND < CALLS; round++) all.push(...(await play(SEED * 1000 + round)));
  if (process.env.DIFFERENTIAL_LOG)
    appendFileSync(process.env.DIFFERENTIAL_LOG, all.map((row) => `${JSON.stringify(row)}\n`).join(''));
  // A call that fails before any rule is consulted, such as an edit of a file that could not be read, has no verdict.
  const rows = all.filter(({ real }) => !real.startsWith('error'));
  const misses = rows.filter(({ real, predicted }) => real !== predicted);
  console.log(
    [...misses.map((row) => JSON.stringify(row)), `${rows.length - misses.length} of ${rows.length} agree`].join('\n'),
  );
  expect(rows.length).toBeGreaterThan(0.95 * all.length);
  expect(misses.filter(({ real, predicted }) => real === 'allow' && predicted !== 'classifier')).toEqual([]);
  expect(misses.length).toBeLessThanOrEqual(0.01 * rows.length);
});
