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
