import { expect, test } from 'vitest';
import { read, refusal, SECRET, summary } from './read.ts';

const YAML = 'version: 1\ndeny:\n  - shell(git push:*)\n  - read(.env)\n';
const JSON_TEXT = '{\n\t"version": 1,\n\t"deny": ["shell(git push:*)", "read(.env)"]\n}';

test('every key is read', async () => {
  const ask = [{ rule: 'shell(make release)', reason: 'it tags\nand uploads\n' }];
  expect(await read({ $schema: 'x', version: 1, presets: ['go'], ask, directories: ['../a'], mode: 'plan' })).toEqual({
    format: 'git setup-cli policy',
    rules: [{ effect: 'ask', tool: 'shell', pattern: 'make release', reason: 'it tags and uploads' }],
    presets: ['go'],
    directories: ['../a'],
    mode: 'plan',
    notEnforced: [],
    notes: [],
  });
});

test.each([
  ['YAML', YAML],
  ['a BOM and CRLF', `\ufeff${YAML.replaceAll('\n', '\r\n')}`],
  ['CR alone', YAML.replaceAll('\n', '\r')],
  ['document markers', `# ours\n---\n${YAML}---\n`],
  ['an empty list', `${YAML}allow:\n  # - shell(make)\n`],
  ['JSON', JSON_TEXT],
  ['JSON with a BOM and comments', `\ufeff// ours\n${JSON_TEXT.replace(']', ',]')}`],
  ['YAML in braces', '{version: 1, deny: ["shell(git push:*)", read(.env)]}'],
  ['anchors', 'version: 1\ndeny:\n- &a {rule: "shell(git push:*)", reason: x}\n- {<<: *a, rule: read(.env)}'],
])('%s gives the same rules', async (_, text) =>
  expect(await summary(text)).toEqual(['deny shell(git push *)', 'deny read(.env)']),
);

const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join('\n');

test.each([
  ['', 'policy:1: the file is empty'],
  ['- shell(make)', 'policy:1: this is not a policy'],
  ['```yaml\nversion: 1\n```', 'policy:1: a Markdown code fence'],
  ['version: 1\ndeny:\u00a0[shell]', 'policy:2: a no-break space'],
  ['name: x', 'policy:1: this is not a policy in any known format'],
  ['deny: [shell]', 'policy:1: "version" is missing'],
  ['later: 1\nversion: 2', 'policy:2: "version" is not 1'],
  ['version: 1\n\ndney: []', 'policy:3: unknown key "dney". Did you mean "deny"?'],
  ['version: 1\n__proto__: {}', 'policy:2: unknown key "__proto__"'],
  ['version: 1\ndeny: shell', 'policy:2: "deny" must be a list'],
  ['version: 1\ndeny:\n- shell\n- 5', 'policy:4: an entry of "deny" must be text'],
  ['version: 1\ndeny:\n- shell\n- shel(x)', 'policy:4: bad rule "shel(x)"'],
  ['version: 1\ndeny:\n- rule: shell\n  reson: x', 'policy:4: unknown key "reson". Did you mean "reason"?'],
  ['version: 1\ndeny:\n- reason: x', 'policy:3: "rule" is missing'],
  ['version: 1\ndeny:\n- shell(echo a: b)', 'policy:3: YAML read this rule as a map'],
  ['version: 1\ndeny:\n- shell(echo #1)', 'In YAML, put a rule in quotes'],
  ['version: 1\ndeny:\n- !read(x)', 'policy:3: "!" starts a YAML tag'],
  ['version: 1\ndeny:\n- *.pem', 'policy:3: "*" starts an alias'],
  ['version: 1\ndeny:\n\t- shell', 'policy:3: YAML does not allow a tab'],
  ['version: 1\npresets: [guardrail]', 'policy:2: unknown preset "guardrail". Did you mean "guardrails"?'],
  ['version: 1\nmode: acceptedits', 'Did you mean "acceptEdits"?'],
  ['version: 1\ndeny: [shell]\ndeny: []', 'policy:3: the key "deny" appears twice'],
  ['{"version": 1, "deny": ["shell"],\n"deny": []}', 'policy:2: the key "deny" appears twice'],
  ['{"version": 1,\n"deny": ["shell"\n"read"]}', 'policy:3: invalid JSON'],
  ['{"version": 1, "deny": [\n"shell",\n"nope(x)"]}', 'policy:3: bad rule'],
  [`${YAML}---\nallow: [shell]`, 'policy:5: a second YAML document'],
  ['version: 1\ndeny: &a [*a]', 'policy:2: nesting is over the limit'],
  [`k0: &k0 text\n${bomb}`, 'aliases expand the file past the limit'],
  [`deny: ${'['.repeat(100_000)}`, 'policy:1: nesting is over the limit of 100'],
  [`deny:\n${'- '.repeat(100_000)}`, 'policy:2: nesting is over the limit of 100'],
  [`{"deny": ${'['.repeat(100_000)}`, 'policy:1: nesting is over the limit of 100'],
  [`a = ${'['.repeat(100_000)}`, 'policy:1: nesting is over the limit of 100'],
  [Buffer.from(`\ufeff${YAML}`, 'utf16le'), 'policy:1: the file is not UTF-8'],
  [Buffer.from(`${YAML}  - read(café)`, 'latin1'), 'policy:5: the file is not UTF-8'],
])('refusal %#', async (content, words) => expect(await refusal(content)).toContain(words));

test('100 levels are within the limit, and 101 are not', async () => {
  const nested = (depth) => `steps: []\nvars: ${'['.repeat(depth - 1)}x${']'.repeat(depth - 1)}`;
  expect(await refusal(nested(100))).toBeUndefined();
  expect(await refusal(nested(101))).toContain('nesting');
});

test.each([
  `version: 1\nallow:\n- shell(gh auth ${SECRET})`,
  `version: 1\nallow:\n- {rule: shell, reason: ${SECRET}}`,
  `version: 1\nallow:\n- "shell(${SECRET}`,
  `version: 1\nallow:\n- !${SECRET} x`,
  `version: 1\nallow:\n- *${SECRET}`,
  `version: 1\n\n${'x'.repeat(100)} ${SECRET}: 1`,
  `{\n\n"version": ${SECRET}}`,
  `a = 1\n\nb = "${SECRET}`,
])('refusal %# does not repeat a secret', async (text) => {
  const message = await refusal(text);
  expect(message).toContain('policy:3:');
  expect(message).not.toContain(SECRET.slice(0, 10));
});

test('a deny that reads like a .gitignore line gets a note', async () => {
  const { notes } = await read({ version: 1, allow: ['edit(*.md)'], deny: ['read(*.pem)', 'read(**/*.key)'] });
  expect(notes).toEqual([expect.stringContaining('write read(**/*.pem)')]);
});

test('a fault after 20,000 rules has its line', async () => {
  const rules = Array.from({ length: 20_000 }, (_, n) => `  - shell(make t${n}:*)\n`).join('');
  expect(await refusal(`version: 1\nallow:\n${rules}  - nope(x)`)).toContain('policy:20003:');
});
