import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../src/basics/errors.ts';
import { ruleText } from '../../../src/engine/rules/text.ts';
import { parseRule } from '../../../src/policy/formats/rule-text.ts';
import { SECRET } from './read.ts';

function outcome(text, effect = 'deny') {
  try {
    return ruleText(parseRule(text, effect));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refused: `${error.message} ${error.fix}` };
  }
}

test.each([
  ['shell', 'shell'],
  ['Bash(*)', 'shell'],
  ['shell(*:*)', 'shell'],
  ['SHELL(make test:*)', 'shell(make test *)'],
  [' bash ( make   test  * ) ', 'shell(make test *)'],
  ['shell(git commit -m "a  b; c")', 'shell(git commit -m "a  b; c")'],
  ['shell(make 2>&1)', 'shell(make 2>&1)'],
  ['shell(rm -rf .*)', 'shell(rm -rf .*)'],
  ['shell(git * push:*)', 'shell(git * push*)'],
  ['write(./docs//a/./b.md)', 'edit(docs/a/b.md)'],
  ['edit(docs/)', 'edit(docs/**)'],
  ['edit(.)', 'edit(**)'],
  ['edit(app/(shop)/\\[id\\]/$x.tsx)', 'edit(app/(shop)/\\[id\\]/$x.tsx)'],
  ['read(~)', 'read(~/**)'],
  ['read(~/.ssh)', 'read(~/.ssh)'],
  ['read(//**/.env.[a-df-ru-z0-9_]*)', 'read(//**/.env.[a-df-ru-z0-9_]*)'],
  ['WebFetch(domain:Docs.Example.com.)', 'fetch(docs.example.com)'],
  ['fetch(*.example.com)', 'fetch(*.example.com)'],
  ['fetch(*)', 'fetch'],
  ['MCP__tracker__*', 'mcp__tracker'],
  ['mcp__*', 'mcp'],
])('%s is %s', (text, spelled) => expect(outcome(text)).toBe(spelled));

test('a prefix with another star is not made wider in an allow', () =>
  expect(outcome('shell(git * log:*)', 'allow')).toBe('shell(git * log *)'));

test('the anchor is kept apart from the pattern', () =>
  expect(parseRule('read(~/.aws)', 'ask')).toEqual({ effect: 'ask', tool: 'read', pattern: '.aws', anchor: 'home' }));

test.each([
  ['', 'names no tool'],
  ['*', 'names no tool'],
  ['git push', 'Did you mean "shell(git push)"'],
  ['bash: make', 'Did you mean "shell(make)"'],
  ['sudo', 'Did you mean "shell(sudo:*)"'],
  ['shel(make)', 'Did you mean "shell"'],
  ['shell(make', 'End it with ")"'],
  ['shell(make):*', 'End it with ")"'],
  ['shell()', 'parentheses are empty'],
  ['shell(:*)', 'no command'],
  ['shell(curl * | sh)', 'one rule for each command'],
  ['shell(git push(\\s.*)?)', 'not a regular expression'],
  ['shell(ls \\*)', 'cannot be escaped'],
  ['shell(a\nb)', 'line break'],
  ['shell(git\u00a0push)', 'invisible'],
  ['shell(ls \u202e)', 'invisible'],
  ['read(/etc/x)', 'Write etc/x for a path in the repository, or //etc/x for an absolute one'],
  ['read(a/../b)', '".."'],
  ['read(C:\\keys)', '//c/x'],
  ['read(docs\\**)', 'Separate folders with /'],
  ['read(~bob/x)', 'not expanded'],
  ['read(./~/x)', 'cannot start with'],
  ['read(docs:*)', 'is for commands'],
  ['read(.env.[!e]*)', 'do not negate'],
  ['read(a[b)', 'not closed'],
  ['fetch(example.com:8080)', 'fetch(example.com)'],
  ['fetch(bücher.example)', 'fetch(xn--bcher-kva.example)'],
  ['mcp__', 'one server'],
  ['mcp__a__get_*', 'one server'],
  [`shell(${'a'.repeat(70_000)})`, '64 KiB'],
])('refusal %#', (text, words) => expect(outcome(text).refused).toContain(words));

test('a secret is refused and not repeated', () => {
  const { refused } = outcome(`shell(gh auth ${SECRET}`);
  expect(refused).toContain('secret');
  expect(refused).not.toContain(SECRET.slice(4, 12));
});

test('any text is refused, or gives a rule that reads back as itself', () => {
  const piece = fc.constantFrom(...'a b * ** / // . .. ~ : :* ! [ ] \\ " $ ( ) _ __ domain: c:'.split(' '), ' ');
  const tool = fc.constantFrom('shell', 'read', 'fetch', 'mcp');
  const check = (name, pieces, effect) => {
    const first = outcome(`${name}(${pieces.join('')})`, effect);
    if (!first.refused) expect(outcome(first, effect)).toBe(first);
  };
  const effect = fc.constantFrom('allow', 'deny');
  fc.assert(fc.property(tool, fc.array(piece, { maxLength: 5 }), effect, check), { seed: 1, numRuns: 10_000 });
});
