import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeIn, revisionOf } from '../../../src/analysis/diff/revision.ts';
import { CLIS, claude, codex, diffOf, gemini, opencode, qwen, treeOf } from './support.ts';

const seed = Number(process.env.DIFF_SEED ?? 14);
const numRuns = Number(process.env.DIFF_RUNS ?? 50);

const PREFIXES = ['git', 'git push', 'git push origin', 'git log', 'npm', 'npm test', 'rm', 'ls', 'cat', 'find'];
const COMMANDS = [
  ...PREFIXES,
  ...PREFIXES.map((prefix) => `${prefix} *`),
  '*',
  '* --force',
  'git * --force*',
  'git*',
  '* origin *',
];
const PATHS = ['.env', '.env.*', '**/.env', 'src/**', 'src/*.ts', '**/*.ts', '*.pem', 'src/a.ts', '**', '~/.ssh/**'];
const HOSTS = ['a.test', '*.a.test', 'b.test'];

/** Made apart from the calls that diff tries. */
const CALLS = [
  ...PREFIXES.flatMap((prefix) =>
    [
      '',
      ' x',
      ' --force',
      ' origin main',
      ' origin --force-with-lease',
      ' .env',
      ' src/a.ts',
      ' /etc/hosts',
      ' > src/a.ts',
      ' && ls',
    ].map((rest) => ({ tool: 'shell', input: prefix + rest })),
  ),
  ...['gitk', 'make', 'make --force'].map((input) => ({ tool: 'shell', input })),
  ...['read', 'edit', 'write'].flatMap((tool) =>
    [
      '.env',
      '.env.local',
      'src/.env',
      'src/a.ts',
      'src/b/c.ts',
      'src/k.pem',
      'k.pem',
      'a.md',
      '~/.ssh/id',
      '/etc/hosts',
    ].map((input) => ({ tool, input })),
  ),
  ...['a.test', 'w.a.test', 'b.test', 'c.test'].map((host) => ({ tool: 'fetch', input: `https://${host}/x` })),
];

const rule = fc.record({
  effect: fc.nat(2),
  tool: fc.constantFrom('shell', 'shell', 'shell', 'read', 'edit', 'fetch'),
  pick: fc.nat(999),
  priority: fc.nat(4),
});
const of = (values, { pick }) => values[pick % values.length];

const listed = (rules, paths) =>
  rules.map((it) => {
    const texts = {
      shell: `Bash(${of(COMMANDS, it)})`,
      read: `Read(${of(paths, it)})`,
      edit: `Edit(${of(paths, it)})`,
      fetch: `WebFetch(domain:${of(HOSTS, it)})`,
    };
    return '+?-'[it.effect] + texts[it.tool];
  });
const mapOf = (rules, tool, patterns) =>
  Object.fromEntries(
    rules.filter((it) => it.tool === tool).map((it) => [of(patterns, it), ['allow', 'ask', 'deny'][it.effect]]),
  );

const FILES = {
  claude: (rules, mode) =>
    claude(listed(rules, [...PATHS, '!.env.local', '!src/a.ts']), {
      permissions: { defaultMode: ['default', 'acceptEdits', 'dontAsk', 'plan'][mode] },
    }),
  qwen: (rules, mode) =>
    qwen(listed(rules, PATHS), { tools: { approvalMode: ['default', 'auto-edit', 'yolo', 'plan'][mode] } }),
  opencode: (rules, mode) =>
    opencode({
      ...(mode > 1 && { '*': 'ask' }),
      bash: mapOf(rules, 'shell', COMMANDS),
      read: mapOf(rules, 'read', PATHS),
      edit: mapOf(rules, 'edit', PATHS),
    }),
  codex: (rules, mode) =>
    codex(
      rules.map((it) => [of(PREFIXES, it), ['allow', 'prompt', 'forbidden'][it.effect]]),
      ['', 'sandbox_mode = "read-only"', 'approval_policy = "never"', 'sandbox_mode = "danger-full-access"'][mode],
    ),
  gemini: (rules, mode) =>
    gemini(
      rules.map((it) => {
        const decision = ['allow', 'ask_user', 'deny'][it.effect];
        if (it.tool === 'shell') return [of(PREFIXES, it), decision, it.priority];
        return [
          '',
          decision,
          it.priority,
          `commandRegex = "${of(['git (push|log)', '.*--force', 'rm [a-z]+', 'npm'], it)}"`,
        ];
      }),
      {
        policyPaths: ['.gemini/team.toml'],
        general: { defaultApprovalMode: ['default', 'auto_edit', 'plan', 'default'][mode] },
      },
    ),
  copilot: (rules) => ({ '.github/copilot/settings.json': { deniedUrls: rules.map((it) => of(HOSTS, it)) } }),
};

const EDITS = {
  add: (rules, at, fresh) => rules.toSpliced(at, 0, fresh),
  remove: (rules, at) => rules.toSpliced(at, 1),
  move: (rules, at) => [...rules.toSpliced(at, 1), ...rules.slice(at, at + 1)],
  ...Object.fromEntries(
    ['effect', 'pick', 'priority'].map((key) => [
      key,
      (rules, at, fresh) => rules.map((it, index) => (index === at ? { ...it, [key]: fresh[key] } : it)),
    ]),
  ),
};
const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(7), rule);
const modes = fc.oneof(
  { weight: 5, arbitrary: fc.nat(3).map((mode) => [mode, mode]) },
  { weight: 1, arbitrary: fc.tuple(fc.nat(3), fc.nat(3)) },
);

const RANK = { allow: 0, classifier: 1, ask: 2, deny: 3 };

test.each(CLIS)(
  `diff tells of each call that gets looser in $name, and its examples are true (seed ${seed})`,
  async (cli) => {
    let loosened = 0;
    const property = fc.asyncProperty(
      fc.array(rule, { minLength: 1, maxLength: 8 }),
      fc.array(edit, { minLength: 1, maxLength: 2 }),
      modes,
      async (rules, edits, [oldMode, newMode]) => {
        const edited = edits.reduce((all, [kind, at, fresh]) => EDITS[kind](all, at % (all.length || 1), fresh), rules);
        const files = [FILES[cli.name](rules, oldMode), FILES[cli.name](edited, newMode)];
        const read = (mode) =>
          files.map((each) => cli.read(placeIn(revisionOf(treeOf(each))), { trusted: true, mode }));
        const configs = read();
        const verdicts = (call, sides = configs) => sides.map((config) => cli.decide(config, call).verdict);
        const changes = await diffOf(...files, [cli]);

        const call = CALLS.find(
          (call) =>
            verdicts(call)
              .map((verdict) => RANK[verdict])
              .reduce((old, now) => old - now) > 0,
        );
        if (call) loosened++;
        if (call)
          expect(
            changes.map(({ direction }) => direction),
            JSON.stringify([call, files]),
          ).toContain('looser');
        for (const { tool, example, before, after, mode } of changes.filter(({ example }) => example))
          expect(verdicts({ tool, input: example }, mode ? read(mode) : configs)).toEqual(
            [before, after].map((outcome) => outcome.split(' ')[0]),
          );
      },
    );
    await fc.assert(property, { seed, numRuns });
    expect(loosened).toBeGreaterThan(0);
  },
);
