import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { matchesPath, pathPattern } from '../../../src/clis/claude/match/path-pattern.ts';
import { canonical, formatRule, parseRule } from '../../../src/clis/claude/rule.ts';
import { literalIndex } from '../../../src/text/literal-index.ts';
import { matchesWildcard } from '../../../src/text/wildcard.ts';

const SEEDED = { seed: 7, numRuns: 500 };
const BASES = { cwd: '/r', anchor: '/r', home: '/h' };
const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((parts) => parts.join(''));

test.each([
  ['Bash(baz', 'unclosed'],
  ['Bash(a) ', 'unclosed'],
  ['Bash(a\\)', 'unclosed'],
  ['Bash()', 'empty-parentheses'],
  ['Bash(:*)', 'empty-prefix'],
  ['bash(x)', 'lowercase-tool'],
  ['B*', 'wildcard-tool'],
  ['mcp__a(b)', 'mcp-parentheses'],
  ['WebFetch(a.test)', 'no-domain'],
  ['WebSearch(a*)', 'search-wildcard'],
  ['Read(a:*)', 'prefix-on-path'],
  ['', 'empty'],
  ['Bash(a(b)', undefined],
  ['mcp__a__*', undefined],
])('the allow %j is malformed: %s', (text, why) => expect(parseRule(text, 'allow').malformed).toBe(why));

test.each([
  ['Bash(x:*)', 'Bash(x *)'],
  ['Bash(*)', 'Bash'],
  ['Read(./.env)', 'Read(.env)'],
  ['Bash(git -* push:*)', 'Bash(git -* push:*)'],
  ['Edit(*)', 'Edit(*)'],
  ['Edit(./!a)', 'Edit(./!a)'],
  ['Bash(baz', 'Bash(baz'],
])('%s is spelled %s', (text, spelling) => expect(canonical(text)).toBe(spelling));

test('a formatted rule reads back as it was', () =>
  fc.assert(
    fc.property(textOf([...'a ()\\'], 12), (text) => parseRule(formatRule('Bash', text)).specifier === text),
    SEEDED,
  ));

test('a wildcard matches as its regular expression does, with long pieces too', () => {
  const long = 'ab'.repeat(33);
  fc.assert(
    fc.property(textOf(['a', 'b', '*', long], 5), textOf(['a', 'b', 'ab', long], 6), (pattern, text) => {
      expect(matchesWildcard(pattern, text)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test('a path pattern matches as gitignore does', () => {
  const name = fc.constantFrom('a', 'b', 'ab', '*', 'a*', '*b', '?', '[ab]', '[a-b]b', '**');
  const globs = fc.array(name, { minLength: 1, maxLength: 3 }).filter((names) => names.at(-1) !== '**');
  const paths = fc.array(fc.constantFrom('a', 'b', 'AB', 'bb', 'c'), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(globs, fc.constantFrom('', '/'), paths, (names, end, parts) => {
      const [glob, path] = [names.join('/') + end, parts.join('/')];
      expect(matchesPath(pathPattern(glob, 'deny', BASES), `/r/${path}`)).toBe(ignore().add(glob).ignores(path));
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('a Windows path is matched in its POSIX form', () =>
  expect(matchesPath(pathPattern('//c/Users/**/.env', 'deny', BASES), 'C:\\Users\\me\\.env')).toBe(true));

test('the index never leaves out a pattern that matches', () =>
  fc.assert(
    fc.property(fc.array(textOf(['a', 'b', '*', 'abab'], 5)), textOf(['a', 'b', 'abab'], 8), (patterns, text) => {
      const matches = (pattern) => matchesWildcard(pattern, text);
      expect(literalIndex(patterns, (pattern) => pattern.split('*'))(text).filter(matches)).toEqual(
        patterns.filter(matches),
      );
    }),
    SEEDED,
  ));

test('the index offers few of 20,000 similar rules', () => {
  const rules = Array.from({ length: 20_000 }, (_, index) => `npm run task-${index} --flag`);
  expect(literalIndex(rules, (rule) => [rule])('npm run task-12345 --flag').length).toBeLessThan(200);
});
