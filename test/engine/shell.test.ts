import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommandLine } from '../../src/engine/shell/parse.ts';

const show = ({ words, within }) => [...within.map((c) => `${c}:`), words.map(({ value }) => value).join(',')].join('');
const first = (source) => parseCommandLine(source).commands.at(-1);

test.each([
  ['a b && c || d; e', ['a,b', 'c', 'd', 'e']],
  [`"a" 'b c' d\\ e`, ['a,b c,d e']],
  ['a "x $(b c)"', ['substitution:b,c', 'a,x $(b c)']],
  ['a `b \\`c\\``', ['substitution:substitution:c', 'substitution:b,`c`', 'a,`b \\`c\\``']],
  ['a <(b) | (c) &', ['background:pipeline:process:b', 'background:pipeline:a,<(b)', 'background:pipeline:subshell:c']],
  ['for i in 1; do a; done > f', ['for:a', '']],
  ['a <<E\n$(b)\nE', ['substitution:b', 'a']],
  ["a <<'E'\n$(b)\nE", ['a']],
  ['a ${X:-$(b)}', ['substitution:b', 'a,${X:-$(b)}']],
  ['! a # b', ['a']],
  ['time a $(b) | c', ['pipeline:substitution:b', 'pipeline:time,a,$(b)', 'pipeline:c']],
  ['export X="1"', ['export,X=1']],
  ['[[ -f a ]]', ['[[,-f,a,]]']],
])('%j holds %j', (source, commands) => expect(parseCommandLine(source).commands.map(show)).toEqual(commands));

test.each(['a &&', 'a "b', 'a $(b', '(a', 'done', 'a $(b &&)'])('%j fails to parse', (source) =>
  expect(parseCommandLine(source).failed).toBe(true),
);

test.each([
  [`'$X'`, true],
  ['"*"', true],
  ['~/x', true],
  ['$X', false],
  ['*.ts', false],
  ['{a,b}', false],
  ['"$(b)"', false],
])('%s is static: %s', (word, isStatic) => expect(first(`a ${word}`).words[1].isStatic).toBe(isStatic));

test('assignments, redirects and the operator before a command are kept apart from its words', () =>
  expect(first('z && X=1 a 2>&1 b >> "f g"')).toMatchObject({
    text: 'X=1 a 2>&1 b >> "f g"',
    after: '&&',
    assignments: [{ name: 'X', value: { value: '1' } }],
    words: [{ value: 'a' }, { value: 'b' }],
    redirects: [
      { operator: '>&', target: { value: '1' } },
      { operator: '>>', target: { value: 'f g' } },
    ],
  }));

test('no text makes the parser throw', () => {
  const piece = fc.constantFrom(...`a $( ) ( { } " ' \` \\ | & ; < > << \n [[ ]] $(( if fi for do = #`.split(' '), ' ');
  const lines = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(lines, (source) => Array.isArray(parseCommandLine(source).commands)),
    { seed: 1, numRuns: 500 },
  );
  expect(parseCommandLine(`${'$('.repeat(200)}a${')'.repeat(200)}`).failed).toBe(true);
});

test('here-documents in hundreds of open substitutions are not parsed', () => {
  expect(parseCommandLine(`x ${'"$(cat <<E'.repeat(2500)}\nx\nE\n)"`)).toMatchObject({ failed: true, commands: [] });
});
