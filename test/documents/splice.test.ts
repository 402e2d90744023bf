import fc from 'fast-check';
import { parseTree } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { json, jsonOf } from '../../src/documents/json.ts';
import { differsOnlyBy } from '../../src/documents/json-check.ts';
import { JSONC, readJson } from '../../src/documents/json-read.ts';
import { treeOf } from '../../src/documents/json-tree.ts';
import { lines } from '../../src/documents/lines.ts';
import { rawOf, textOf } from '../../src/documents/raw.ts';
import { prune, unpatch } from '../../src/plan/prune.ts';
import { settingsText } from '../support/settings-text.ts';

const element = (list, value, rank) => ({ file: 'f', kind: 'element', path: ['permissions', list], value, rank });
const member = (path, value, rank) => ({ file: 'f', kind: 'member', path, value, rank });
const line = (value) => ({ file: 'f', kind: 'lines', path: [], value });
const draftOf = (text) => ({ raw: rawOf(text), memory: {} });
const added = (format, text, entries) => textOf(format.add(draftOf(text), entries, []).raw);
const removed = (text, entries) => textOf(json.remove(draftOf(text), entries).raw);

describe('adding to JSON follows the file', () => {
  test.each([
    ['{"permissions":{"allow":["A"]}}', '{"permissions":{"allow":["A","N"]}}'],
    ['{ "permissions": { "allow": ["A"] } }', '{ "permissions": { "allow": ["A", "N"] } }'],
    [
      '{\r\n\t"permissions": {\r\n\t\t"allow": []\r\n\t}\r\n}',
      '{\r\n\t"permissions": {\r\n\t\t"allow": [\r\n\t\t\t"N"\r\n\t\t]\r\n\t}\r\n}',
    ],
    ['{"permissions":{"allow":[\n "A" // why\n]}}', '{"permissions":{"allow":[\n "A", // why\n "N"\n]}}'],
    ['{"permissions":{"allow":["A"],"allow":["B"]}}', '{"permissions":{"allow":["A"],"allow":["B","N"]}}'],
    ['\uFEFF{"n":1.0,"permissions":{"\\u0061llow":["é"]}}', '\uFEFF{"n":1.0,"permissions":{"\\u0061llow":["é","N"]}}'],
    ['', '{\n  "permissions": {\n    "allow": [\n      "N"\n    ]\n  }\n}\n'],
  ])('%j', (before, after) => expect(added(json, before, [element('allow', 'N')])).toBe(after));
});

test.each([
  ['["A","N"]', '["A"]'],
  ['["N", "A"]', '["A"]'],
  ['["A", "N", "B"]', '["A", "B"]'],
  ['["N", "N"]', '["N"]'],
  ['["A", // a\n "N"]', '["A" // a\n ]'],
])('removing from %j', (before, after) => {
  const wrap = (list) => `{"permissions":{"allow":${list}}}`;
  expect(removed(wrap(before), [element('allow', 'N')])).toBe(wrap(after));
});

test('an entry, and a new container, go before ours of a higher rank', () => {
  const [allow, ask, deny] = [
    member(['p', 'a', 'x'], 'allow', 0),
    member(['p', 'b', 'y'], 'ask', 1),
    member(['p', 'b', 'z'], 'deny', 2),
  ];
  const first = json.add(draftOf('{"p":{"user":1}}'), [deny], []);
  expect(json.add(first, [ask, allow], [deny]).raw).toBe(
    '{"p":{"user":1,"a":{"x":"allow"},"b":{"y":"ask","z":"deny"}}}',
  );
});

test('the check on a splice notices a value that was not planned', () => {
  const [before, entry] = [{ permissions: { allow: ['A'] } }, element('allow', 'N')];
  expect(differsOnlyBy(before, { permissions: { allow: ['A', 'N'] } }, [], [entry])).toBe(true);
  expect(differsOnlyBy(before, { permissions: { allow: ['N'] } }, [], [entry])).toBe(false);
  expect(differsOnlyBy(before, { permissions: { allow: ['A'], deny: ['N'] } }, [], [entry])).toBe(false);
});

const OURS = [
  element('allow', 'ours 1', 0),
  element('allow', 'ours 2', 1),
  element('allow', 'ours ü', 2),
  element('deny', 'ours 3'),
  element('ask', { hook: ['x'] }),
  member(['permissions', 'other', 'key'], 'v', 1),
  member(['$version'], 4),
];

test.each([false, true])('entries added and removed in any order restore every byte (jsonc: %s)', (jsonc) => {
  const order = fc.shuffledSubarray(OURS, { minLength: OURS.length });
  const property = fc.property(
    settingsText(jsonc),
    order,
    order,
    fc.integer({ min: 1, max: 7 }),
    (text, adding, removing, size) => {
      let draft = draftOf(text);
      for (let at = 0; at < OURS.length; at += size)
        draft = json.add(draft, adding.slice(at, at + size), adding.slice(0, at));
      expect(readJson(Buffer.from(draft.raw, 'latin1'), 'f', jsonc ? JSONC : {}).problem).toBeUndefined();
      expect(differsOnlyBy(jsonOf(rawOf(text)), jsonOf(draft.raw), [], OURS)).toBe(true);
      for (let at = 0; at < OURS.length; at += size)
        draft = json.tidy(json.remove(draft, removing.slice(at, at + size)));
      expect(textOf(draft.raw)).toBe(text);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test('a prune is reversed byte for byte', () => {
  const property = fc.property(settingsText(), fc.subarray([0, 1, 2], { minLength: 1 }), (text, indexes) => {
    const raw = rawOf(text);
    const allow = jsonOf(raw)?.permissions?.allow ?? [];
    const removals = indexes
      .filter((index) => index < allow.length)
      .map((index) => ({ ...element('allow', allow[index]), index }));
    fc.pre(removals.length > 0);
    const pruned = prune(raw, removals, 'x');
    expect(jsonOf(pruned.raw).permissions.allow).toEqual(allow.filter((_, index) => !indexes.includes(index)));
    expect(unpatch(pruned.raw, [pruned.recorded]).raw).toBe(raw);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test.each([
  ['', 'N\n'],
  ['a', 'a\nN\n'],
  ['a\r\nb', 'a\r\nb\r\nN\r\n'],
  ['\uFEFF', '\uFEFFN\n'],
])('a line is added to %j and taken out again', (before, after) => {
  const draft = lines.add(draftOf(before), [line('N')], []);
  expect(textOf(draft.raw)).toBe(after);
  expect(textOf(lines.tidy(lines.remove(draft, [line('N')])).raw)).toBe(before);
});

test('our offsets are the ones that jsonc-parser finds', () => {
  const ours = ({ offset, end, children }) => [offset, end, children.map(ours)];
  const theirs = ({ offset, length, children = [] }) => [offset, offset + length, children.map(theirs)];
  const text = fc.oneof(settingsText(true), fc.json()).map((text) => text.replace('\uFEFF', ''));
  const property = fc.property(text, (text) => {
    const [tree, reference] = [treeOf(text), parseTree(text, [], { allowTrailingComma: true })];
    expect(tree && ours(tree)).toEqual(reference && theirs(reference));
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
