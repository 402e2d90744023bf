// Compares a CLI's `read` and `decide` with the real CLI, on generated settings and calls.
// AGREEMENT_SEED and AGREEMENT_ROUNDS choose the cases, and AGREEMENT_LOG names a file that gets every row.
import { appendFileSync, symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { parseCommandLine } from '../../src/engine/shell/parse.ts';
import { STARTS } from '../../src/harness/proof.ts';
import { openSandbox, STUB_SCRIPT } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { openDisk } from '../../src/host/disk.ts';
import { PROGRAM } from '../support/repo.ts';
import { GRAMMAR, STUBS } from './differential/grammar.ts';
import { randomFrom } from './differential/random.ts';
import { PINS } from './pins.ts';

const SEED = Number(process.env.AGREEMENT_SEED ?? 900);

/** The ACP driver fills in `<PORT>`, and serves the MCP tools. Every host is a name for loopback. */
const SHARED = {
  ...GRAMMAR,
  host: ['localhost', 'a.localhost', 'w.a.localhost', 'b.localhost', 'ba.localhost'],
  url: ['http://«host»:<PORT>/‹page¦x¦x?y=1›'],
  server: ['tracker', 'wiki'],
  mcp: ['«server»__‹list¦close›'],
};
const INPUTS = { read: 'existing', edit: 'existing', write: 'fresh', fetch: 'url', mcp: 'mcp', shell: 'line' };

/** Most CLIs are started by `node`, so that stays real. The grammar gives it nothing harmful to run. */
const STUB_FILES = Object.fromEntries(
  STUBS.flatMap((name) => (name === 'node' ? [] : [[`../bin/${name}`, STUB_SCRIPT]])),
);

function generator(seed, grammar) {
  const random = randomFrom(seed);
  const make = (template) => random.expand(template, { ...SHARED, ...grammar });
  const some = (count, action) => Array.from({ length: count }, action);
  return {
    ...random,
    some,
    /** Fills in a template: `foo ‹a¦b› «file»`. */
    make,
    /** Mostly the root. */
    start: () => random.pick(['.', '.', '.', '.', '.', ...Object.values(STARTS)]),
    /** Up to so many calls by tool: `{ read: 3, shell: 30 }`. The file tools go first, while the files are still there. */
    calls: (counts) =>
      Object.entries(INPUTS).flatMap(([tool, name]) =>
        [...new Set(some(counts[tool] ?? 0, () => make(`«${name}»`)))].map((input) => ({ tool, input })),
      ),
    /** One command of one of the shell calls, to build a rule that bears on it. */
    commandIn(calls) {
      const { input } = random.pick(calls.filter(({ tool }) => tool === 'shell'));
      const restore = (text) => text.replace(/@(ROOT|BASE)@/g, '<$1>');
      const command = random.pick(parseCommandLine(input.replace(/<(ROOT|BASE)>/g, '@$1@')).commands);
      if (!command?.words.length) return { text: 'foo', words: ['foo'] };
      return { text: restore(command.text), words: command.words.map(({ text }) => restore(text)) };
    },
  };
}

function predict({ cli }, sandbox, { cwd = '.', mode, env, calls }) {
  const { root, home } = sandbox;
  const place = {
    cwd: sandbox.path(cwd),
    root,
    checkout: cwd === STARTS.subdirectory ? root : sandbox.path(cwd),
    home,
    env: { ...sandbox.env, ...env },
    platform: process.platform,
    uid: process.getuid?.(),
    disk: openDisk(),
    tracked: new Set(),
  };
  const config = cli.read(place, { mode });
  const spelled = ({ tool, input }) =>
    ['read', 'edit', 'write'].includes(tool) ? sandbox.path(input) : sandbox.expand(input).replace('<PORT>', '8080');
  return calls.map((call) => cli.decide(config, { tool: call.tool, input: spelled(call) }));
}

async function play(pin, round, watch) {
  const sandbox = await openSandbox(PROGRAM);
  try {
    sandbox.write({ ...pin.proof.files, ...STUB_FILES });
    sandbox.write(round.files);
    symlinkSync(sandbox.path('docs'), sandbox.path('inward'));
    symlinkSync(sandbox.path('../out'), sandbox.path('outward'));
    Object.assign(sandbox.env, round.env);
    const predicted = predict(pin, sandbox, round);
    const observed = await watch(pin.proof, sandbox, round);
    return round.calls.map((call, index) => ({
      ...call,
      real: observed[index],
      predicted: predicted[index].verdict,
      why: predicted[index].parts.map(({ reason, rule }) => rule?.text ?? reason),
    }));
  } finally {
    sandbox.remove();
  }
}

/**
 * Declares the test. `roundOf(random)` gives one start of the CLI: `{ files, calls, cwd?, mode?, env? }`, with paths
 * from the root or under `~/`. `grammar` adds to or replaces the shared templates, and `watch` replaces `observe`.
 */
export function testAgreement(name, roundOf, { rounds = 3, grammar = {}, watch = observe } = {}) {
  const pin = PINS.find(({ cli, version }) => cli.name === name && version === cli.provedAgainst[0]);
  test.skipIf(!pin)(`explain agrees with ${name} on generated calls (seed ${SEED})`, async () => {
    vi.stubEnv('PATH', pin.PATH);
    const all = [];
    for (let index = 0; index < Number(process.env.AGREEMENT_ROUNDS ?? rounds); index++) {
      const round = roundOf(generator(SEED * 1000 + index, grammar));
      const { cwd, mode, files } = round;
      const rows = (await play(pin, round, watch)).map((row) => ({ round: index, cwd, mode, ...row }));
      const log = [{ round: index, files }, ...rows].map((row) => `${JSON.stringify(row)}\n`);
      if (process.env.AGREEMENT_LOG) appendFileSync(process.env.AGREEMENT_LOG, log.join(''));
      all.push(...rows);
    }
    // A call that fails before any rule is consulted, such as an edit of a file that has gone, has no verdict.
    const judged = all.filter(({ real }) => !real.startsWith('error'));
    const misses = judged.filter(({ real, predicted }) => real !== predicted);
    const summary = `${judged.length - misses.length} of ${judged.length} agree, and ${all.length - judged.length} had no verdict`;
    console.log([...misses.map((row) => JSON.stringify(row)), summary].join('\n'));
    expect(judged.length).toBeGreaterThan(0.9 * all.length);
    expect(misses.filter(({ real, predicted }) => real === 'allow' && predicted !== 'classifier')).toEqual([]);
    expect(misses.length).toBeLessThanOrEqual(Math.ceil(0.01 * judged.length));
  });
}
