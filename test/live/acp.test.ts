import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { page } from '../../src/harness/acp.ts';
import { PROMPT } from '../../src/harness/model.ts';
import { fetchUrl, mcp, read, shell, write } from '../../src/harness/proof.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

// What `verify` leaves out, to stay quick: the rarer kinds of rule, modes and places.

const policy = (lists) => ({ version: 1, ...lists });
/** A path as the model types it, where a call's own path would be made absolute. */
const raw = (call) => ({ ...call, typed: call.input });

/** Qwen Code drops its own ask in these modes, so the hook asks, which over ACP is a refusal. */
const BY_HOOK = { qwen: 'deny' };

const CASES = [
  {
    name: 'paths as a model may type them',
    policy: { deny: ['read(config/prod.yml)', 'read(**/dé [a-c]*/x)', 'edit(src/**/*.ts)', 'read(~/keys/**)'] },
    items: ['--add-dir', '~/keys'],
    files: { 'sub/dé b (1)/x': 'x', '~/keys/k': 'x' },
    rows: [
      [read('config/prod.yml'), 'deny'],
      [raw(read('config/prod.yml')), { qwen: undefined, others: 'deny' }],
      [raw(read('<ROOT>/sub/../config/./prod.yml')), 'deny'],
      [read('sub/dé b (1)/x'), 'deny'],
      [read('~/keys/k'), 'deny'],
      [write('src/new.ts'), 'deny'],
      [write('src/deep/new.ts'), 'deny'],
      [read('src/c.ts'), 'allow'],
    ],
  },
  {
    name: 'whole tools',
    policy: { allow: ['edit'], ask: ['shell', 'mcp__wiki__list'], deny: ['read', 'fetch', 'mcp__tracker'] },
    rows: [
      [page('localhost'), 'deny'],
      [write('new.txt'), 'allow'],
      [shell('pwd'), 'ask'],
      [read('a.txt'), 'deny'],
      [mcp('wiki', 'list'), 'ask'],
      [mcp('tracker', 'list'), 'deny'],
    ],
  },
  {
    name: 'asks inside whole-tool allows',
    policy: {
      allow: ['shell', 'edit', 'fetch', 'mcp__wiki'],
      ask: ['shell(foo "a b":*)', 'edit(src)', 'fetch(localhost)', 'mcp__wiki__close'],
    },
    rows: [
      [shell('bar'), 'allow'],
      [shell('foo "a b" c'), 'ask'],
      [shell('git -C . setup-cli claude --yes'), 'ask'],
      [write('src/new.ts'), 'ask'],
      [page('localhost'), 'ask'],
      [page('127.0.0.1'), 'allow'],
      [mcp('wiki', 'list'), 'allow'],
      [mcp('wiki', 'close'), 'ask'],
    ],
  },
  {
    name: 'run from a subfolder, in custom mode',
    run: ['--mode', 'custom', '--add-dir', '<BASE>/out'],
    cwd: 'sub',
    policy: {
      allow: ['shell(foo:*)', 'edit(sub/docs/**)'],
      deny: ['read(sub/a.txt)', 'edit(sub/src/**)'],
    },
    rows: [
      [shell('foo a'), 'allow'],
      [shell('foo a > new.txt'), 'ask'],
      [shell('bar'), 'ask'],
      [read('sub/a.txt'), 'deny'],
      [raw(read('a.txt')), { qwen: undefined, others: 'deny' }],
      [write('sub/src/new.ts'), 'deny'],
      [write('sub/docs/new.md'), { gemini: 'ask', others: 'allow' }],
      [raw(write('<ROOT>/sub/docs/../new.md')), 'ask'],

      [page('localhost'), 'ask'],
      [read('../out/o.txt'), 'allow'],
    ],
  },
  {
    name: 'what acceptEdits drops',
    run: ['--mode', 'acceptEdits'],
    policy: { ask: ['edit(src)', 'read(a.txt)', 'fetch(127.0.0.1)', 'mcp__wiki'], deny: ['edit(config)'] },
    rows: [
      [write('src/new.ts'), { ...BY_HOOK, opencode: 'ask', others: 'allow' }],
      [write('config/new.yml'), { gemini: 'allow', others: 'deny' }],
      [read('a.txt'), { ...BY_HOOK, others: 'ask' }],
      [page('127.0.0.1'), { ...BY_HOOK, opencode: 'ask', others: 'allow' }],
      [mcp('wiki', 'list'), 'ask'],
    ],
  },
  {
    name: 'a written plan mode',
    only: ['gemini', 'qwen'],
    policy: { mode: 'plan', allow: ['shell(foo:*)'] },
    rows: [
      [write('new.txt'), 'deny'],
      [shell('foo'), { gemini: 'deny', qwen: 'ask' }],
    ],
  },
  {
    name: 'auto mode',
    only: ['qwen'],
    run: ['--mode', 'auto'],
    policy: { ask: ['shell(ls:*)', 'edit(src)', 'read(a.txt)'], deny: ['shell(foo:*)'] },
    rows: [
      [write('new.txt'), 'allow'],
      [write('src/new.ts'), 'ask'],
      [read('a.txt'), 'ask'],
      [shell('ls'), 'ask'],
      [shell('foo'), 'deny'],
    ],
  },
  {
    name: 'allowAll',
    run: ['--mode', 'allowAll'],
    policy: { deny: ['edit(config)'], ask: ['read(a.txt)'] },
    rows: [
      [shell('bar'), 'allow'],
      [write('config/new.yml'), 'deny'],
      [read('a.txt'), { ...BY_HOOK, others: 'ask' }],
      [read('../out/o.txt'), { gemini: 'deny', others: 'allow' }],
    ],
  },
  {
    name: 'an allowed host, through the proxy',
    only: ['opencode'],
    run: ['--mode', 'custom'],
    policy: { allow: ['fetch(docs.localhost)'] },
    rows: [
      [fetchUrl('http://docs.localhost/page'), 'allow'],
      [page('docs.localhost'), 'ask'],
    ],
  },
  {
    name: 'applied rules, from a subfolder',
    only: ['opencode'],
    cwd: 'sub',
    policy: { deny: ['read(sub/a.txt)', 'edit(src)', 'shell(foo:*)'] },
    rows: [
      [raw(read('a.txt')), 'deny'],
      [write('src/new.ts'), 'deny'],
      [write('sub/src/new.ts'), 'allow'],
      [shell('foo'), 'deny'],
    ],
  },
  {
    name: 'the plan agent, beside an allowed edit',
    only: ['opencode'],
    files: { 'opencode.json': { $schema: 'https://opencode.ai/config.json', default_agent: 'plan' } },
    policy: { allow: ['edit(docs/**)'] },
    rows: [[write('docs/new.md'), 'deny']],
  },
];

const HEADLESS = {
  gemini: [['-m', 'gemini-2.5-flash'], 'run_shell_command'],
  qwen: [['--auth-type', 'openai'], 'run_shell_command'],
  opencode: [['run'], 'bash'],
};

describe.each(PINS.filter(({ cli }) => ['gemini', 'qwen', 'opencode'].includes(cli.name)))(
  '$id',
  ({ cli, proof, PATH }) => {
    test.each(CASES.filter(({ only }) => only?.includes(cli.name) ?? true))('$name', async (it) => {
      vi.stubEnv('PATH', PATH);
      const sandbox = await openSandbox(PROGRAM);
      onTestFinished(sandbox.remove);
      sandbox.write({ ...proof.files, ...it.files, 'policy.json': policy(it.policy) });
      const items = [
        cli.name,
        '--policy',
        '<ROOT>/policy.json',
        ...(it.items ?? it.run ?? []).map((word) => word.replace('~', '<HOME>')),
      ];
      if (!it.run) await sandbox.setupCli([...items, '--yes']);
      const rows = it.rows
        .map(([call, verdict]) => [
          call,
          typeof verdict === 'string' ? verdict : verdict[cli.name in verdict ? cli.name : 'others'],
        ])
        .filter(([, verdict]) => verdict);
      const typed = (ready, index) => ({ ...ready, input: sandbox.expand(rows[index][0].typed ?? ready.input) });
      const drive = (session) => proof.drive({ ...session, calls: session.calls.map(typed) });
      const calls = rows.map(([call]) => call);
      const seen = await observe({ ...proof, drive }, sandbox, { cwd: it.cwd, calls, run: it.run && items });
      const line = (call, verdict) => `${call.tool} ${call.input}: ${verdict}`;
      expect(calls.map((call, index) => line(call, seen[index]))).toEqual(
        rows.map(([call, verdict]) => line(call, verdict)),
      );
    });

    test.each([
      ['custom', ['allowed']],
      ['dangerouslyAllowAll', ['allowed', 'denied', 'other']],
    ])('headless, with the prompt as an operand, in %s mode', async (mode, made) => {
      vi.stubEnv('PATH', PATH);
      const sandbox = await openSandbox(PROGRAM);
      onTestFinished(sandbox.remove);
      sandbox.write({
        ...proof.files,
        'policy.json': policy({ allow: ['shell(allowed:*)'], deny: ['shell(denied:*)'] }),
      });
      const [args, tool] = HEADLESS[cli.name];
      const names = ['allowed', 'denied', 'other'];
      for (const name of names) sandbox.write({ [`../bin/${name}`]: `#!/bin/sh\ntouch ${name}\n` });
      // The driver sets the CLI up; the arguments and the script are swapped as it starts.
      const drive = (session) =>
        new Promise((resolve, reject) => {
          let model = null;
          const serve = async (protocol) => {
            model = await session.serve(protocol);
            return model;
          };
          const start = (_, env) => {
            model.play(names.map((id) => ({ id, name: tool, input: { command: id, description: id } })));
            session
              .start([...args, PROMPT], env)
              .finish()
              .then(resolve, reject);
            return { send() {}, receive: () => new Promise(() => {}) };
          };
          proof.drive({ ...session, serve, start });
        });
      const run = [cli.name, '--policy', '<ROOT>/policy.json', '--mode', mode, '--add-dir', '<BASE>/out'];
      const { stderr } = await observe({ ...proof, drive }, sandbox, { calls: [shell('')], run });
      expect(
        names.filter((name) => existsSync(sandbox.path(name))),
        stderr,
      ).toEqual(made);
    });
  },
);
