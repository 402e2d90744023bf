import { stringify } from 'smol-toml';
import { proof } from '../../src/clis/codex/proof/index.ts';
import { testAgreement } from './agreement.ts';
import { MCP_FILES, SERVER, watch } from './codex-app-server.ts';

const USER = '~/.codex/config.toml';
const RULES = ['~/.codex/rules/default.rules', '.codex/rules/team.rules', 'sub/.codex/rules/more.rules'];

const grammar = {
  fresh: ['‹¦¦src/¦sub/¦docs/¦../out/¦~/¦.git/¦.codex/¦sub/.codex/¦.agents/¦outward/›‹n.ts¦n.txt¦n.md›'],
  entry: ['<ROOT>/‹src¦src/deep¦docs¦sub¦a.txt¦config›', '<BASE>/out'],
};

function ruleOf({ pick, upTo, commandIn }, calls) {
  const words = commandIn(calls).words.map((word) => word.replace(/^(["'])(.*)\1$/s, '$2'));
  const start = words.slice(0, 1 + upTo(2));
  const decision = JSON.stringify(pick(['allow', 'prompt', 'prompt', 'forbidden', 'forbidden']));
  const list = JSON.stringify;
  return pick([
    ...Array(6).fill(`prefix_rule(pattern=${list(start)}, decision=${decision})`),
    `prefix_rule(\n  pattern = ${list([...start.slice(0, -1), [start.at(-1), 'baz']])},\n  decision = ${decision},\n)`,
    `prefix_rule(${list(start)})`,
    `prefix_rule(pattern=${list(pick([[start.join(' ')], [...start, '*'], words]))}, decision=${decision})`,
    `START = ${list(start.slice(0, -1))}\nfor word in ${list([start.at(-1), 'baz'])}:\n  prefix_rule(START + [word], ${decision})`,
  ]);
}

function configOf({ pick, chance, make, some }, odds) {
  const maybe = (share, value) => (chance(share * odds) ? value : undefined);
  const mode = () => maybe(0.6, pick(['auto', 'prompt', 'approve']));
  const server = () => ({
    ...SERVER,
    default_tools_approval_mode: mode(),
    disabled_tools: maybe(0.2, ['close']),
    enabled_tools: maybe(0.2, ['list']),
    tools: { list: { approval_mode: mode() } },
  });
  const profile = {
    default_permissions: 'own',
    permissions: {
      own: {
        extends: pick([':workspace', ':read-only']),
        filesystem: Object.fromEntries(some(3, () => [make('«entry»'), pick(['read', 'write', 'deny'])])),
      },
    },
  };
  return {
    approval_policy: maybe(0.3, pick(['never', 'on-request'])),
    ...(maybe(0.3, profile) ?? {
      sandbox_mode: maybe(0.5, pick(['read-only', 'workspace-write', 'danger-full-access'])),
    }),
    sandbox_workspace_write: {
      exclude_slash_tmp: true,
      writable_roots: maybe(0.4, [make('‹<BASE>/out¦<ROOT>/.git›')]),
    },
    mcp_servers: { tracker: server(), wiki: server() },
  };
}

function roundOf(random) {
  const { pick, chance, some, upTo } = random;
  const calls = random.calls({ edit: 4, write: 5, mcp: 3, shell: 48 });
  const rules = () => `${some(2 + upTo(10), () => ruleOf(random, calls)).join('\n')}\n`;
  const trusted = proof.files[USER];
  const trust = pick([...Array(8).fill(trusted), '', trusted.replace('"trusted"', '"untrusted"')]);
  const markers = chance(0.15) ? { project_root_markers: ['.git', 'a.txt'] } : {};
  return {
    calls,
    cwd: random.start(),
    files: {
      ...MCP_FILES,
      ...Object.fromEntries(RULES.map((file) => [file, rules()])),
      [USER]: `${stringify({ ...markers, ...configOf(random, 0.3) })}\n${trust}`,
      '.codex/config.toml': stringify(configOf(random, 1)),
    },
  };
}

testAgreement('codex', roundOf, { rounds: 2, grammar, watch });
