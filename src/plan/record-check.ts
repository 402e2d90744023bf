import { CLI_NAMES } from '../clis/index.ts';
import { isObject } from '../documents/json-value.ts';
import { MODES } from '../model/policy.ts';
import type { Ledger } from '../model/record.ts';
import { EFFECTS } from '../model/rule.ts';

type Test = (value: unknown) => boolean;

const text: Test = (value) => typeof value === 'string';
const number: Test = (value) => typeof value === 'number';
const oneOf =
  (...values: unknown[]): Test =>
  (value) =>
    values.includes(value);
const maybe =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const mapOf =
  (test: Test): Test =>
  (value) =>
    isObject(value) && Object.values(value).every(test);
const shape = (fields: Record<string, Test>): Test => {
  const keys = Object.keys(fields);
  return (value) => isObject(value) && keys.every((key) => fields[key]?.(value[key]));
};

const texts = listOf(text);
/** It must not lead out of the repository. */
const inside: Test = (value) => typeof value === 'string' && !/^$|^[/\\]|^\w:|(^|[/\\])\.\.($|[/\\])|\0/.test(value);
const jsonText: Test = (value) => {
  try {
    return typeof value === 'string' && JSON.parse(value) !== undefined;
  } catch {
    return false;
  }
};

const cli = oneOf(...CLI_NAMES);
const rule = shape({
  effect: oneOf(...EFFECTS),
  tool: oneOf('shell', 'edit', 'read', 'fetch', 'mcp', 'native'),
  pattern: text,
  anchor: oneOf(undefined, 'root', 'start', 'home', 'disk'),
  reason: maybe(text),
  script: maybe(inside),
  protects: maybe(texts),
});
const policy = shape({
  rules: listOf(rule),
  directories: texts,
  mode: oneOf(undefined, ...Object.keys(MODES)),
  guarded: maybe(listOf(inside)),
});
const entry = {
  file: inside,
  kind: oneOf('element', 'member', 'lines', 'whole'),
  path: texts,
  value: (value: unknown) => value !== undefined,
};

const FIELDS = {
  version: number,
  items: listOf(shape({ cli, id: text, policy, except: maybe(texts), source: maybe(text), root: maybe(text) })),
  entries: listOf(
    shape({
      ...entry,
      cli,
      items: texts,
      protects: maybe(mapOf(texts)),
      rank: maybe(number),
      previous: maybe(jsonText),
      hides: maybe(inside),
    }),
  ),
  files: mapOf(
    shape({
      containers: maybe(listOf(texts)),
      blanks: maybe(listOf(shape({ path: texts, text: (value) => typeof value === 'string' && value.trim() === '' }))),
    }),
  ),
  folders: listOf(inside),
  scripts: mapOf(texts),
  pruned: listOf(
    shape({
      cli,
      file: inside,
      entries: listOf(shape({ ...entry, before: maybe((value) => Number.isInteger(value) && Number(value) >= 0) })),
      digest: text,
      patch: listOf((value) => Array.isArray(value) && number(value[0]) && text(value[1])),
    }),
  ),
} satisfies Record<keyof Ledger, Test>;

/** The first field of a record that is not as we write it. */
export const damagedField = (record: unknown): string | undefined =>
  Object.entries(FIELDS).find(([key, test]) => !isObject(record) || !test(record[key]))?.[0];
