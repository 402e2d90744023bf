import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, overlaps } from '../../src/engine/rules/compare.ts';
import { examplesOf } from '../../src/engine/rules/examples.ts';
import { matches } from '../../src/engine/rules/matches.ts';
import { coverFinder, overlapFinder } from '../../src/engine/rules/rule-index.ts';

const anchors = { roots: ['/h/r', '/w'], start: '/h/r/sub', home: '/h' };
const rule = (tool, pattern, more = {}) => ({ effect: 'deny', tool, pattern, ...more });
const env = rule('read', '**/.env.*', { unless: ['**/.env.example'] });

test.each([
  [rule('shell', 'git push *'), 'git push', true],
  [rule('shell', 'git push *'), 'git pushy', false],
  [rule('shell', 'git push'), 'git push origin', false],
  [rule('shell', 'git * main'), 'git push origin main', true],
  [rule('read', '.env'), '/w/.ENV', true],
  [rule('read', '.env', { effect: 'allow' }), '/w/.ENV', false],
  [rule('read', '.env'), '/h/r/sub/.env', false],
  [rule('read', '.env', { anchor: 'start' }), '/h/r/sub/.env', true],
  [rule('read', '.ssh', { anchor: 'home' }), '/h/.ssh/id', true],
  [rule('edit', 'c/keys/*.pem', { anchor: 'disk' }), 'C:\\keys\\a.pem', true],
  [rule('edit', 'app/\\[id\\]/[!a-c]?'), '/w/app/[id]/dx', true],
  [rule('edit', 'build/'), '/w/build', false],
  [rule('edit', ''), '/etc/hosts', true],
  [env, '/w/a/.env.local', true],
  [env, '/w/a/.env.example', false],
  [rule('fetch', '*.example.com'), 'https://user@A.example.com./x', true],
  [rule('fetch', 'example.com'), 'https://example.com.example.org/', false],
  [rule('mcp', 'git'), 'git__push', true],
  [rule('mcp', 'git'), 'github__push', false],
])('matches(%j, %j)', (rule, input, result) => expect(matches(rule, { tool: rule.tool, input }, anchors)).toBe(result));

test.each([
  [rule('shell', 'git *'), rule('shell', 'git'), true],
  [rule('shell', 'git *', { effect: 'allow' }), rule('shell', 'git log && rm x'), false],
  [rule('read', '**/*.pem', { anchor: 'disk' }), rule('read', 'keys/*.pem', { anchor: 'start' }), true],
  [rule('read', 'a'), rule('read', 'a', { anchor: 'start' }), false],
  [rule('read', '**', { anchor: 'home' }), rule('read', 'a'), false],
  [env, rule('read', '.env.example'), false],
  [env, env, true],
  [rule('action', 'publish', { except: ['npm publish'] }), rule('action', 'publish'), false],
])('wherever the agent starts, covers(%j, %j)', (wide, narrow, result) => expect(covers(wide, narrow)).toBe(result));

const sequences = (units, length) =>
  length === 0 ? [[]] : [[], ...sequences(units, length - 1).flatMap((rest) => units.map((unit) => [unit, ...rest]))];
const joined = (units, by) =>
  fc.array(fc.constantFrom(...units), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(by));

test.each([
  ['shell', joined(['a', 'b', '*', 'a*'], ' '), sequences([...'ab '], 6).map((text) => text.join(''))],
  [
    'edit',
    joined(['a', 'ab', '*', '**', 'a*', '?', '[ab]b'], '/'),
    sequences(['a', 'b', 'ab', 'bb'], 4).map((names) => `/h/r/${names.join('/')}`),
  ],
])('%s rules: covers, overlaps, examples and the indexes agree with matches', (tool, patterns, inputs) => {
  const rules = patterns.map((pattern) => rule(tool, pattern));
  const agree = (a, b, many) => {
    const ofB = inputs.filter((input) => matches(b, { tool, input }, anchors));
    const ofBoth = ofB.filter((input) => matches(a, { tool, input }, anchors));
    if (covers(a, b, anchors)) expect(ofBoth).toEqual(ofB);
    if (ofBoth.length > 0) expect(overlaps(a, b, anchors)).toBe(true);
    expect(examplesOf(a, anchors)).not.toEqual([]);
    expect(coverFinder(many, (one) => one)(b)).toEqual(many.filter((one) => covers(one, b)));
    expect(overlapFinder(many, (one) => one)(b)).toEqual(many.filter((one) => overlaps(one, b)));
  };
  fc.assert(fc.property(rules, rules, fc.array(rules, { maxLength: 60, size: 'max' }), agree), { seed: 1 });
});
