import fc from 'fast-check';
import { expect, test } from 'vitest';
import { after, carriedOut, filesOf, snapshotOf } from '../../scripts/fuzz/memory.ts';
import { isStricter, sessionOf } from '../../src/analysis/explain/verdict.ts';
import { loadCli } from '../../src/clis/index.ts';
import { proposeSync } from '../../src/plan/items/sync.ts';

const TEAM = '/repo/.setup-cli.yaml';
const RULES = [
  ...[
    'git:*',
    'git push:*',
    'git push origin:*',
    'git commit:*',
    'acme:*',
    'acme purge:*',
    'acme purge',
    'acme * -f',
  ].map((text) => `shell(${text})`),
  ...[
    'shell(./ci.sh:*)',
    'shell(npm:*)',
    'edit(**)',
    'edit(src/**)',
    'edit(src/a.ts)',
    'read(keys/**)',
    'read(**/.env)',
  ],
  ...['fetch(a.test)', 'fetch(*.a.test)', 'mcp__s', 'mcp__s__t'],
];
const CALLS = Object.entries({
  shell: [
    ...['git push', 'git push origin a', 'git -C . push', 'git commit -m a', 'git add -f a', 'git reset --hard'],
    ...['acme', 'acme purge', 'acme purge all -f', 'env acme purge', './ci.sh', 'npm publish', 'npm test', 'cat .env'],
  ],
  edit: ['/repo/src/a.ts', '/repo/src/b.ts', '/repo/ci.sh', '/repo/.env', '/elsewhere/a'],
  read: ['/repo/keys/a', '/repo/.env', '/repo/.env.local', '/elsewhere/a'],
  fetch: ['https://a.test/', 'https://b.a.test/'],
  mcp: ['s__t', 's__u'],
}).flatMap(([tool, inputs]) => inputs.map((input) => ({ tool, input })));

const rules = fc.subarray(RULES, { maxLength: 4 });
const FIELDS = {
  allow: rules,
  ask: rules,
  deny: rules,
  presets: fc.subarray(['guardrails', 'secrets', 'git-local', 'node'], { maxLength: 2 }),
  mode: fc.constantFrom(undefined, undefined, 'default', 'acceptEdits', 'plan', 'dontAsk'),
};
const change = fc.record(
  {
    ...FIELDS,
    mode: fc.oneof(FIELDS.mode, fc.constantFrom('bypassPermissions', 'auto')),
    except: fc.constantFrom(undefined, undefined, ['git push'], ['npm publish']),
    directories: fc.constant(['/elsewhere']),
  },
  { requiredKeys: [] },
);
/** Besides the policy. Each may change what is in force by itself; only what the sync then adds to that is judged. */
const otherFiles = fc.subarray(
  [
    ['/repo/ci.sh', 'git push\n'],
    ['/repo/.claude/settings.json', '{"permissions":{"defaultMode":"acceptEdits","allow":["Bash(git *)"]}}'],
    ['/repo/.claude/settings.json', '{"disableAllHooks":true}'],
    ['/repo/opencode.json', '{"permission":{"bash":"allow","edit":"allow"}}'],
    ['/repo/opencode.json', '{"permission":{"bash":{"acme *":"deny"}}}'],
    ['/repo/.codex/config.toml', '[features]\nhooks = false\n'],
    [TEAM, 'version: 1\ndenny: []\n'],
    [TEAM, '{"permissions":{"allow":["Bash(*)"]}}'],
  ],
  { maxLength: 2 },
);

const USER_FILES = {
  '/home/user/.claude.json': '{"projects":{"/repo":{"hasTrustDialogAccepted":true}}}',
  '/home/user/.claude/settings.json': '{"permissions":{"allow":["Bash(git add *)"],"deny":["Bash(acme purge *)"]}}',
  '/home/user/.codex/config.toml': '[projects."/repo"]\ntrust_level = "trusted"\n',
  '/home/user/.copilot/config.json': '{"trustedFolders":["/repo"]}',
  '/home/user/.gemini/trustedFolders.json': '{"/repo":"TRUST_FOLDER"}',
};

async function verdicts(cli, files) {
  const session = await sessionOf(cli, snapshotOf(files));
  return CALLS.map((call) => session.rule(call).verdict);
}

test.each(['claude', 'codex', 'copilot', 'gemini', 'opencode', 'qwen'])(
  'after any pull, sync --yes loosens nothing in %s',
  { timeout: 0 },
  async (name) => {
    const cli = await loadCli(name);
    const policy = (body) => JSON.stringify({ version: 1, clis: [name], ...body });
    let tightened = 0;
    const property = fc.asyncProperty(
      fc.option(fc.record(FIELDS)),
      change,
      otherFiles,
      async (agreed, changed, others) => {
        const clone = filesOf({
          ...USER_FILES,
          '/repo/.git/HEAD': '',
          '/repo/ci.sh': '',
          '/elsewhere/a': '',
          [TEAM]: policy(agreed),
        });
        const applied = agreed ? await after(clone, [name], { policy: [TEAM] }) : clone;
        const pulled = new Map([
          ...applied,
          ...filesOf({ [TEAM]: policy({ ...agreed, ...changed }), ...Object.fromEntries(others) }),
        ]);
        const { plan } = await proposeSync([cli], { unattended: true }, snapshotOf(pulled));
        const [before, now] = [await verdicts(cli, pulled), await verdicts(cli, carriedOut(pulled, plan))];
        // The check of a script's version belongs to its grant. With that revoked, it is a command like any other.
        const isRevoked = (input) =>
          input === './ci.sh' && !plan.record.after.scripts['ci.sh'] && plan.record.before.scripts['ci.sh'];
        const looser = CALLS.filter(({ input }, at) => isStricter(before[at], now[at]) && !isRevoked(input));
        expect(looser).toEqual([]);
        for (const [script, digests] of Object.entries(plan.record.after.scripts))
          expect(digests).toEqual(plan.record.before.scripts[script]);
        if (now.some((verdict, at) => verdict !== before[at])) tightened++;
      },
    );
    await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 25) });
    expect(tightened).toBeGreaterThan(2);
  },
);
