import assert from 'node:assert/strict';
import { CLI_NAMES, loadWrittenClis } from '../../src/clis/index.ts';
import { examine } from '../../src/plan/drift/examine.ts';
import { after, type Files, filesOf, RECORD_PATH, snapshotOf } from './memory.ts';
import { mutated, mutatedJson, pick, type Random } from './mutate.ts';
import { CLAUDE_RULES, COMMANDS, POLICIES, SETTINGS } from './seeds.ts';

const LOCAL = '/repo/.claude/settings.local.json';
export const WRITTEN = await loadWrittenClis();

async function doctor(files: Files, names: string[]): Promise<void> {
  for (const cli of WRITTEN) if (names.includes(cli.name)) await examine(cli, snapshotOf(files));
}

/** A refusal of the apply is fine. Once that has gone through, the undo must too, and be exact. */
async function roundTrip(files: Files, names: string[], options: Parameters<typeof after>[2]): Promise<void> {
  const applied = await after(files, names, options);
  await doctor(applied, names);
  const undone = await after(applied, names, { undo: true }).catch((error) => assert.fail(error.message));
  assert.deepEqual(undone, files);
}

const APPLIED = await after(
  await after(
    filesOf({ [LOCAL]: '{"permissions":{"allow":["Bash(done)"],"deny":[],"defaultMode":"plan"}}' }),
    ['claude'],
    {
      allowlist: true,
      hooks: true,
      prune: true,
      mode: 'dontAsk',
    },
  ),
  ['codex', 'gemini', 'opencode'],
  { preset: ['git-local'] },
);

export interface Case {
  input: unknown;
  /** Anything that it throws but a Refusal is a find. */
  run(): Promise<unknown>;
}

export const TARGETS: Record<string, (random: Random) => Case> = {
  rules(random) {
    const list = (): string[] => Array.from({ length: random(4) }, () => mutated(random, pick(random, CLAUDE_RULES)));
    const tool = pick(random, ['shell', 'shell', 'edit', 'read', 'fetch'] as const);
    const input = {
      permissions: { allow: list(), ask: list(), deny: list() },
      tool,
      text: mutated(random, pick(random, COMMANDS)),
    };
    const files = filesOf({ [LOCAL]: JSON.stringify({ permissions: input.permissions }) });
    const run = async (): Promise<void> => {
      await doctor(files, ['claude']);
      await after(files, ['claude'], { prune: true, repair: true });
      // The command itself refuses what is not a URL.
      if (tool === 'fetch' && !URL.canParse(input.text)) return;
      const [cli] = WRITTEN;
      const config = cli?.read?.(snapshotOf(files));
      const call = { tool: input.tool, input: input.text };
      if (config && cli?.decide?.(config, call)) await cli.hints?.(config, call);
    };
    return { input, run };
  },

  policies(random) {
    const input = { text: mutated(random, pick(random, POLICIES)), cli: pick(random, CLI_NAMES) };
    const files = filesOf({ '/repo/policy': input.text });
    const dryRun = !WRITTEN.some(({ name }) => name === input.cli);
    return { input, run: () => roundTrip(files, [input.cli], { policy: ['policy'], dryRun }) };
  },

  record(random) {
    const text = String(APPLIED.get(RECORD_PATH));
    const input = random(5) === 0 ? mutated(random, text) : JSON.stringify(mutatedJson(random, JSON.parse(text)));
    const files = new Map([...APPLIED, [RECORD_PATH, Buffer.from(input)]]);
    const names = ['claude', 'codex', 'gemini', 'opencode'];
    const options = pick(random, [{ undo: true }, { undo: true, prune: true }, { preset: ['git-local'] }]);
    return { input, run: () => doctor(files, names).then(() => after(files, names, options)) };
  },

  splicing(random) {
    const [cli, path, text] = pick(random, SETTINGS);
    const input = { path, text: mutated(random, text) };
    return { input, run: () => roundTrip(filesOf({ [path]: input.text }), [cli], { preset: ['git-local'] }) };
  },
};
