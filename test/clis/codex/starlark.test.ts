import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRulesFile } from '../../../src/clis/codex/starlark/rules-file.ts';
import { lineOf } from '../../../src/clis/codex/write.ts';
import { shellQuote } from '../../../src/text/quote.ts';
import { RULES_FILES } from './rules-files.ts';

const rulesProblem = (bytes) => readRulesFile(bytes).problem;

test.each(RULES_FILES)('%j has its mistake at line %i', (text, line) => {
  expect(rulesProblem(Buffer.from(text))?.line ?? 0).toBe(line);
});

test.each(['latin1', 'utf16le'])('a file saved as %s is named as such', (encoding) => {
  expect(rulesProblem(Buffer.from('# café\n', encoding))?.cause).toMatch('not UTF-8');
});

test('any word stays one string of a valid rule', () => {
  const unit = fc.constantFrom(...'a"#)],\n\r\t\0 é😀$');
  const property = fc.property(fc.string({ unit, minLength: 1 }), (word) => {
    const { line } = lineOf({ effect: 'deny', tool: 'shell', pattern: `foo ${shellQuote(word)} *` });
    expect(readRulesFile(Buffer.from(line)).commands).toMatchObject([{ effect: 'deny', pattern: [['foo'], [word]] }]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['GIT = ["git"]\nprefix_rule(GIT + ["push"])', ['git push']],
  [
    'for a in ["x", "y"]:\n  for b in ("1", "2"):\n    if a == "x" and b != "2": continue\n    prefix_rule([a, b])',
    ['x 2', 'y 1', 'y 2'],
  ],
  [
    'def allow(text, more = []):\n  prefix_rule(pattern = text.split(" ") + more)\nallow("a b")\nallow("c", more = ["d"])',
    ['a b', 'c d'],
  ],
  [
    'for tool, verbs in {"npm": ["ci"]}.items():\n  prefix_rule([tool, verbs], justification = "%s: {}".format(1) % tool)',
    ['npm ci'],
  ],
  ['N = "b"\n[prefix_rule([f"{x}-{N}"]) for x in ["a", "c"] if x not in ["c"]]', ['a-b']],
  ['L = ["a"]\nL.append("b")\nL += ["c"]\nprefix_rule(**{"pattern": L})', ['a b c']],
  ['if False:\n  prefix_rule(["a"])\nelif None:\n  pass\nelse:\n  prefix_rule(["\\x62"])', ['b']],
  ['prefix_rule(["a"])\nprefix_rule(["B".lower()])\nprefix_rule(["c"])', ['a', 'c', 'unknown at 2']],
  ['L = ["a"]\nL.pop()\nprefix_rule(L)', ['unknown at 2', 'unknown at 3']],
  ['def f():\n  f()\nf()', ['unknown at 3']],
  [`L = ["a"]\nfor x in [${'1, '.repeat(60)}]:\n  L = L + L`, ['unknown at 2']],
])('%j gives %j', (text, expected) => {
  const { commands, unknown } = readRulesFile(Buffer.from(text));
  const found = [
    ...commands.map(({ pattern }) => pattern.join(' ')),
    ...unknown.map(({ line }) => `unknown at ${line}`),
  ];
  expect(found).toEqual(expected);
});

test('a file that would fill the memory is given up', () => {
  const text = `L = [${'1, '.repeat(5000)}]\n[list(L) for x in L for y in L]`;
  expect(readRulesFile(Buffer.from(text)).unknown).toMatchObject([{ line: 2 }]);
});
