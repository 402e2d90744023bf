// Usage: fuzz [TARGET] [SECONDS] [SEED]. Case N is the same on every run, so a find is replayed with its own seed.
import { Worker } from 'node:worker_threads';
import { Refusal } from '../src/basics/errors.ts';
import { randomFrom } from './fuzz/mutate.ts';
import { READING_TARGETS } from './fuzz/reading-targets.ts';
import { TARGETS } from './fuzz/targets.ts';

const [only = 'all', seconds = '600', firstSeed = '1'] = process.argv.slice(2);
const SLOW_MS = 3000;

/** Processor time, as a busy machine must not make a find. */
const spent = (): number => process.cpuUsage().user / 1000;

// A hang blocks this thread, so another one watches.
const current = new Int32Array(new SharedArrayBuffer(4));
const WATCH = `let last, since; setInterval(() => {
  const [seed, now] = [require('node:worker_threads').workerData[0], process.cpuUsage().user];
  if (seed !== last) [last, since] = [seed, now];
  if (now - since > 20e6) { require('node:fs').writeSync(2, 'seed ' + seed + ' hangs\\n'); process.kill(process.pid, 'SIGKILL'); }
}, 5000)`;
new Worker(WATCH, { eval: true, workerData: current, execArgv: [] }).unref();

for (const [name, caseFrom] of Object.entries({ ...TARGETS, ...READING_TARGETS })) {
  if (![name, 'all'].includes(only)) continue;
  const finds = new Set<string>();
  const first = spent();
  let [seed, refused] = [Number(firstSeed), 0];
  for (const end = Date.now() + Number(seconds) * 1000; Date.now() < end; seed++) {
    current[0] = seed;
    const { input, run } = caseFrom(randomFrom(seed));
    const started = spent();
    const error = await run().then(
      () => undefined,
      (error: Error) => error,
    );
    if (error instanceof Refusal) refused++;
    const crash = error && !(error instanceof Refusal) ? error.stack : undefined;
    const find = crash ?? (spent() - started > SLOW_MS ? `slow: ${Math.round(spent() - started)} ms` : undefined);
    const kind = find?.split('\n').find((line) => line.includes('/src/')) ?? find?.slice(0, 40);
    if (kind === undefined || finds.has(kind)) continue;
    finds.add(kind);
    console.error(`${name}, seed ${seed}: ${find?.slice(0, 1200)}\n${JSON.stringify(input).slice(0, 600)}\n`);
    process.exitCode = 1;
  }
  const time = Math.round((spent() - first) / 1000);
  console.log(
    `${name}: ${seed - Number(firstSeed)} cases in ${time} s of processor time, ${refused} refused, ${finds.size} finds`,
  );
}
