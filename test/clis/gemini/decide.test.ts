import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { cli } from '../../../src/clis/gemini/index.ts';
import { configOf, OWN, SETTINGS, table, toml, USER } from './support.ts';

const own = (...tables) => ({ [OWN]: tables.join('') });
const settings = (value) => ({ [SETTINGS]: value });
const mcp = (toolName, decision, priority) => toml({ toolName, decision, priority });
const ANY_COMMAND = own(toml({ decision: 'allow' }));
const AUTO_EDIT = settings({ general: { defaultApprovalMode: 'auto_edit' } });

test.each([
  [{}, 'shell', 'git log -5', 'allow'],
  [{}, 'shell', 'cat ../x', 'ask'],
  [{}, 'shell', 'ls *.ts', 'ask'],
  [{}, 'shell', 'ls | wc -l', 'ask'],
  [{ [`${USER}/trustedFolders.json`]: {} }, 'shell', 'git log', 'ask'],
  [ANY_COMMAND, 'shell', 'rm -rf x', 'ask'],
  [ANY_COMMAND, 'shell', 'rm -r x', 'allow'],
  [ANY_COMMAND, 'shell', 'foo 2>&1', 'ask'],
  [own(toml({ decision: 'allow', allowRedirection: true })), 'shell', 'foo 2>&1', 'allow'],
  [own(table('a', 'allow', 5), table('a b', 'deny', 5)), 'shell', 'a b', 'allow'],
  [own(table('a', 'allow', 5), table('a b', 'deny', 6)), 'shell', 'a b', 'deny'],
  [own(table('a', 'deny', 5)), 'shell', "b; timeout 5 sh -c 'a x'", 'deny'],
  [own(table('a', 'allow', 5)), 'shell', '(a x) && a y', 'allow'],
  [own(toml({ commandRegex: '(a|b)c.*x' })), 'shell', 'bc 1 x', 'deny'],
  [settings({ tools: { allowed: ['run_shell_command(a)'] } }), 'shell', 'ls', 'deny'],
  [settings({ tools: { exclude: ['run_shell_command(ls)'] } }), 'shell', 'ls', 'allow'],
  [settings({ tools: { core: ['ReadFileTool'] } }), 'read', 'a', 'deny'],
  [{ '.gitignore': 'dist/\n*.log\n!keep.log\n' }, 'read', 'x/dist/a', 'deny'],
  [{ '.gitignore': 'dist/\n*.log\n!keep.log\n' }, 'read', 'keep.log', 'allow'],
  [{}, 'read', 'node_modules/a', 'deny'],
  [AUTO_EDIT, 'write', 'package.json', 'ask'],
  [{ ...AUTO_EDIT, ...own(toml({ toolName: 'web_fetch', argsPattern: 'a' })) }, 'fetch', 'https://a.test', 'allow'],
  [{ ...AUTO_EDIT, ...own(toml({ toolName: 'web_fetch' })) }, 'fetch', 'https://a.test', 'deny'],
  [own(mcp('mcp_a_*', 'ask_user', 9), mcp('mcp_*', 'allow', 1)), 'mcp', 'a__x', 'allow'],
  [own(mcp('mcp_a_*', 'deny', 9), mcp('mcp_*', 'allow', 1)), 'mcp', 'a__x', 'deny'],
  [settings({ mcp: { allowed: ['b'] } }), 'mcp', 'a__x', 'deny'],
  [settings({ tools: { exclude: ['x'] } }), 'mcp', 'a__x', 'deny'],
])('with %j, %s %s is %s', (files, tool, input, verdict) =>
  expect(cli.decide(configOf(files), { tool, input }).verdict).toBe(verdict),
);

test('names the rule and the line for each command', () => {
  const config = configOf(own(table('a', 'allow', 1), table('b', 'ask_user', 1)));
  const { parts } = cli.decide(config, { tool: 'shell', input: 'a 1 && b 2' });
  expect(parts.map(({ text, verdict, rule }) => [text, verdict, rule.line()])).toEqual([
    ['a 1', 'allow', 1],
    ['b 2', 'ask', 6],
  ]);
});

test('neither the index nor a verdict of dead hides an expression that matches, and none makes it throw', () => {
  const pieces = [
    'a',
    'ab',
    'A',
    ' ',
    '"',
    '.',
    '\\b',
    '\\s',
    '\\x61',
    '\\141',
    '\\Qa.\\E',
    '[ab]',
    '[^a]',
    '[b-a]',
    '(',
    '(?:',
    '(?i)',
    ')',
    '|',
    '*',
    '+',
    '?',
    '{2}',
    '{',
    '^',
    '$',
    '\\',
    '[',
    '(?m)',
  ];
  const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });
  const agrees = (argsPattern, input) => {
    const config = configOf(own(toml({ argsPattern })));
    const isDenied = cli.decide(config, { tool: 'shell', input }).verdict === 'deny';
    if (config.rules[0].dead?.why.includes('drops')) return !isDenied;
    return isDenied === RE2JS.compile(argsPattern).test(`{\0"command":"${input}"\0}`);
  };
  const commands = text(['a', 'b', 'a b', 'A'], 4);
  fc.assert(fc.property(text(pieces, 6), commands, agrees), {
    seed: 1,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 1500),
  });
});
