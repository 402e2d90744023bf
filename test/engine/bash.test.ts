import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { effectsOf } from '../../src/engine/effects/index.ts';
import { openDisk } from '../../src/host/disk.ts';
import { shellQuote } from '../../src/text/quote.ts';
import { needs } from '../support/needs.ts';

const LINES = Number(process.env.BASH_LINES ?? 100);
const SEED = Number(process.env.BASH_SEED ?? 1);

const WORDS = [
  ...['a', '-f', '--x=1', "'b c'", '"d e"', 'f\\ g', "''", "$'h\\x69'", 'j"k"\'l\'', '\\$m', "'$n'", '"*"', '{}'],
  ...[
    '{o,p}',
    'q{1..3}',
    '{r,{s,"t u"}}v',
    '{w}',
    'x{,y}',
    '*.txt',
    '?ne.*',
    '[ot]*',
    'sub/*',
    '.h*',
    'none*',
    '~',
    '~/z',
  ],
  ...[
    '$ONE',
    '"$TWO"',
    '$TWO',
    '${ONE}x',
    '$EMPTY',
    '"$EMPTY"',
    '${EMPTY:-a b}',
    '${ONE:+set}',
    '${TWO% *}',
    '${TWO/ /-}',
  ],
  ...['${ONE^^}', '${TWO:1:3}', '$STAR', '"$STAR"', '$(echo a  b)', '"$(printf "%s," a b)"', '`echo c`', '"$PWD"'],
];
const VARIABLES = "export ONE=one TWO='two words' EMPTY= STAR='*.txt'";
const PROGRAMS = ['stub', '"stub"', 's\\tub', "$'stub'", '$BIN/stub', '$(echo stub)', '{stub,first}', 'A=1 stub'];
const WRAPPERS = [
  '',
  '',
  '',
  'env B=2 ',
  'env -u B -- ',
  'nice -n 1 ',
  'command ',
  'time ',
  'echo a b | xargs ',
  'echo a | xargs -I % ',
];

/** Each runs its parts exactly once, in order. */
const AROUND_ONE = [
  (a) => `(\n${a}\n)`,
  (a) => `{ ${a}\n} 2>&1`,
  (a) => `: "$(\n${a}\n)"`,
  (a) => `bash -c ${shellQuote(a)}`,
  (a) => `eval ${shellQuote(a)}`,
  (a) => `printf '%s\\n' ${shellQuote(a)} | bash`,
  (a) => `bash <<< ${shellQuote(a)}`,
  (a, id) => `bash <<'E${id}'\n${a}\nE${id}\n:`,
  (a, id) => `f${id}() { ${a}\nstub "$@"; }; f${id} 'a b' c`,
  (a) => `for ONE in x 'y z'; do ${a}\ndone`,
  (a) => `ONE=changed; ${a}`,
  (a) => `(cd "$TOP/sub"; ${a}\n)`,
  (a) => `list=(a 'b c'); stub "\${list[@]}" \${list[1]}; ${a}`,
  (a) => `echo ${shellQuote(a)} >/dev/null # stub`,
  (a, id) => `cat <<'E${id}' >/dev/null\n${a}\nE${id}\n:`,
];

/** These may leave a part out. */
const BRANCHES = [
  (a, b) => `{ ${a}\n} || { ${b}\n}`,
  (a, b) => `if ${a}\nthen ${b}\nelse TWO=other; fi; stub $TWO`,
  (a, b) => `case $ONE in one) ${a}\n;; *) ${b}\n;; esac`,
  (a, b) => `false && ONE=never; ${a}\ncd missing 2>/dev/null; ${b}`,
];

const one = (choices) => fc.constantFrom(...choices);
const simple = fc
  .tuple(one(WRAPPERS), one(PROGRAMS), fc.array(one(WORDS), { maxLength: 3 }))
  .map(([wrapper, program, words]) => `${program.includes('=') ? '' : wrapper}${[program, ...words].join(' ')}`);

function lines(depth, joins) {
  if (depth === 0) return simple;
  const part = lines(depth - 1, joins);
  return fc.oneof(
    simple,
    ...[0, 1].map(() => fc.tuple(one(AROUND_ONE), part).map(([around, a]) => around(a, depth))),
    fc.tuple(one(joins), part, part).map(([both, a, b]) => both(a, b)),
  );
}

function sandbox() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'effects-')));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const [cwd, bin, log] = ['work', 'bin', 'log'].map((name) => join(top, name));
  for (const folder of [bin, join(cwd, 'sub')]) mkdirSync(folder, { recursive: true });
  for (const file of ['one.txt', 'two.txt', '.hidden', 'sub/three.txt']) writeFileSync(join(cwd, file), '');
  writeFileSync(join(bin, 'stub'), `#!/bin/sh\n(IFS='|'; printf '%s\\n' "$(pwd -P) $# $*") >> ${shellQuote(log)}\n`, {
    mode: 0o755,
  });
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: top, BIN: bin, TOP: cwd, LC_ALL: 'C' };
  return (body) => {
    const line = `${VARIABLES}\n${body}`;
    writeFileSync(log, '');
    spawnSync('bash', ['-c', line], { cwd, env, stdio: 'ignore' });
    const { runs, unknown } = effectsOf(line, { cwd, home: top, env, disk: openDisk() });
    const stubs = runs.filter(({ program }) => program === 'stub');
    return {
      started: readFileSync(log, 'utf8').split('\n').slice(0, -1),
      foreseen: stubs.flatMap(({ folders, words: [, ...args] }) =>
        folders.map((folder) => `${folder} ${args.length} ${args.join('|')}`),
      ),
      unknown,
    };
  };
}

const SEQUENCES = [(a, b) => `${a}\n${b}`];

test('without branches, it foresees exactly what bash starts: in order, with its words and folder', () => {
  needs('bash', 'xargs', 'nice');
  const run = sandbox();
  const results = fc
    .sample(lines(3, SEQUENCES), { seed: SEED, numRuns: LINES })
    .map((line) => ({ line, ...run(line) }));
  for (const { line, started, foreseen, unknown } of results)
    expect({ foreseen, unknown }, line).toEqual({ foreseen: started, unknown: [] });
  expect(results.flatMap(({ started }) => started).length).toBeGreaterThan(LINES);
}, 600_000);

test('with branches, it foresees all that bash starts', () => {
  needs('bash', 'xargs', 'nice');
  const run = sandbox();
  for (const line of fc.sample(lines(2, BRANCHES), { seed: SEED, numRuns: LINES })) {
    const { started, foreseen } = run(line);
    // Where the folder is in doubt, a glob gives its matches from each.
    if (/cd missing/.test(line) && /[*?[]|STAR/.test(line)) continue;
    expect(foreseen, line).toEqual(expect.arrayContaining(started));
  }
}, 600_000);
