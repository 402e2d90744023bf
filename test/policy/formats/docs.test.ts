import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import fc from 'fast-check';
import { load as parse } from 'js-yaml';
import { expect, test } from 'vitest';
import { CLI_NAMES } from '../../../src/clis/index.ts';
import { ACTIONS } from '../../../src/engine/actions/table.ts';
import { MODES } from '../../../src/model/policy.ts';
import { PRESETS, refusal, summary } from './read.ts';

const page = readFileSync('docs/policy.md', 'utf8');
const schema = JSON.parse(readFileSync('docs/policy.schema.json', 'utf8'));
const valid = new Ajv({ allowUnionTypes: true }).compile(schema);

const section = (title) => page.split(/^#+ /m).find((text) => text.startsWith(title));
const blocks = (title) => Array.from(section(title).matchAll(/^```\w+\n(.*?)\n```/gms), ([, text]) => text);
const spans = (text) => Array.from(text.matchAll(/`([^`]+)`/g), ([, code]) => code);
const column = (title, index) =>
  section(title)
    .split('\n')
    .filter((line) => line.startsWith('| `'))
    .flatMap((line) => spans(line.split('|')[index + 1]));
const denying = (rule) => ({ version: 1, deny: [rule] });

test('the example of our format is read, and fits the schema', async () => {
  const [example] = blocks('Our format');
  expect(await summary(example)).toHaveLength(7);
  expect(valid(parse(example))).toBe(true);
});

test.each(['GitLab Duo', 'ctrlyoke', 'Warp', 'Claude Code'])(
  'the %s example gives what the page says',
  async (title) => {
    const [example, result] = blocks(title);
    expect((await summary(example)).join('\n')).toBe(result);
  },
);

const synonyms = spans(section('Rules').split('| Tool ')[1]);
test.each([...column('Rules', 0), ...synonyms, ...column('Spellings', 2)])('%s is a rule', async (rule) => {
  expect(await refusal(denying(rule))).toBeUndefined();
  expect(valid(denying(rule))).toBe(true);
});

test.each(column('Spellings', 0))('%s is refused', async (rule) =>
  expect(await refusal(denying(rule))).toContain('policy:4: bad rule'),
);

test('the schema names every preset, mode, CLI and action', () => {
  expect(schema.properties.clis.items.enum).toEqual(CLI_NAMES);
  expect(schema.definitions.action.enum).toEqual(Object.keys(ACTIONS).map((name) => `action(${name})`));
  expect(schema.properties.presets.items.enum).toEqual(PRESETS);
  expect(schema.properties.mode.enum).toEqual(Object.keys(MODES));
});

test('the schema and the reader agree on every shape', async () => {
  const texts = [
    'shell',
    'BASH(a:*)',
    ' Read (a) ',
    'mcp__a',
    'shel(a)',
    'shell(a',
    'shell()',
    'plan',
    'go',
    '',
    'action(push)',
    'action(x)',
    'qwen',
  ];
  const atoms = fc.constantFrom(...texts, 1, 2, '1', true, null);
  const entry = fc.oneof(atoms, fc.dictionary(fc.constantFrom('rule', 'reason', 'why'), atoms));
  const keys = fc.constantFrom(...Object.keys(schema.properties), 'extra');
  const rest = fc.dictionary(keys, fc.oneof(entry, fc.array(entry, { maxLength: 2 })), { maxKeys: 2 });
  const seen = new Set();
  const check = async (values, versioned) => {
    const document = versioned ? { version: 1, ...values } : values;
    seen.add(valid(document));
    expect((await refusal(document)) === undefined).toBe(valid(document));
  };
  await fc.assert(fc.asyncProperty(rest, fc.constantFrom(true, true, true, false), check), { seed: 1, numRuns: 3000 });
  expect(seen.size).toBe(2);
});
