import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { commandPattern, matchesCommand } from '../../../src/clis/claude/match/command-pattern.ts';
import { matchesPath, pathPattern } from '../../../src/clis/claude/match/path-pattern.ts';
import { ruleSet } from '../../../src/clis/claude/match/rule-set.ts';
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

/** The answer to a first question, and to one that comes after enough others for there to be an index. */
function answers(items, literalsOf, text) {
  const candidatesFor = literalIndex(items, literalsOf);
  const all = Array.from({ length: 40 }, () => candidatesFor(text));
  return [all[0], all.at(-1)];
}

test('the index never leaves out a pattern that matches', () => {
  const manyPatterns = fc.array(textOf(['a', 'b', '*', 'abab'], 5), { maxLength: 150, size: 'max' });
  fc.assert(
    fc.property(manyPatterns, textOf(['a', 'b', 'abab'], 8), (patterns, text) => {
      const matches = (pattern) => matchesWildcard(pattern, text);
      for (const found of answers(patterns, (pattern) => pattern.split('*'), text))
        expect(found.filter(matches)).toEqual(patterns.filter(matches));
    }),
    { ...SEEDED, numRuns: 200 },
  );
});

test('a rule set finds each rule whose pattern matches, however it is escaped and spaced', () => {
  const finds = (tool, pieces, subjects, matches, ask) =>
    fc.assert(
      fc.property(
        textOf(pieces, 4),
        fc.array(textOf(subjects, 4), { minLength: 30, maxLength: 30 }),
        (inside, texts) => {
          const text = `${tool}(${inside})`;
          const { specifier, malformed } = parseRule(text);
          const set = ruleSet([{ text, list: 'deny', layer: { anchor: '/r' } }], BASES);
          const all = [specifier ?? '', ...texts];
          expect(all.filter((one) => ask(set, one).length > 0)).toEqual(
            malformed || specifier === undefined ? [] : all.filter((one) => matches(specifier, one)),
          );
        },
      ),
      SEEDED,
    );
  finds(
    'Bash',
    ['a', ' ', '\t', '*', ':*', '\\*', '\\(', '\\\\'],
    ['a', ' ', '  ', '*', ':', '(', '\\'],
    (specifier, text) => matchesCommand(commandPattern(specifier), text),
    (set, text) => set.command('deny', text),
  );
  const pathOf = (name) => `/${name.length % 2 ? 'r' : 'h'}/${name}`;
  finds(
    'Read',
    ['A', '/', './', '~/', '*', '?', '[a.]', '\\(', ' '],
    ['a', '/', '.', '(', ' '],
    (specifier, name) => matchesPath(pathPattern(specifier, 'deny', BASES), pathOf(name)),
    (set, name) => set.path('deny', 'Read', pathOf(name)),
  );
});

test('the index offers few of 20,000 similar rules', () => {
  const rules = Array.from({ length: 20_000 }, (_, index) => `npm run task-${index} --flag`);
  for (const found of answers(rules, (rule) => [rule], 'npm run task-12345 --flag'))
    expect(found.length).toBeLessThan(200);
});
