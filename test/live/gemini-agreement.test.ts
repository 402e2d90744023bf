import { stringify } from 'smol-toml';
import { proof } from '../../src/clis/gemini/proof/index.ts';
import { DECLARED_SERVER } from '../../src/harness/acp.ts';
import { observe } from '../../src/harness/session.ts';
import { regexQuote } from '../../src/text/quote.ts';
import { testAgreement } from './agreement.ts';

const [USER, PROJECT] = ['~/.gemini/settings.json', '.gemini/settings.json'];
const POLICIES = ['~/.gemini/policies/a.toml', '~/.gemini/policies/b.toml', '.gemini/policies/p.toml', 'team.toml'];
const SHELL = 'run_shell_command';

const grammar = {
  server: ['tracker', 'wiki', DECLARED_SERVER.name],
  fresh: [
    '‹¦¦src/¦sub/¦docs/¦../out/¦~/¦.git/¦.gemini/¦.vscode/¦node_modules/¦outward/›‹n.ts¦n.txt¦n.md¦Makefile¦.env.n›',
  ],
  toolName: ['‹write_file¦replace¦read_file¦web_fetch¦mcp_«server»_*¦mcp_«server»_list¦mcp_*›'],
  listed: ['«toolName»', '«toolName»', '‹run_shell_command¦ShellTool¦ReadFileTool¦WriteFileTool¦close¦Bash¦read_*›'],
  pathPattern: ['‹\\.ts"¦"file_path":"[^"]*src/¦docs¦\\.md"¦(?i)A\\.TXT¦^src¦(.*/)?a\\.txt¦sub/(?!a)¦a\\.localhost›'],
};

function commandRule({ pick, upTo, commandIn }, calls) {
  const { words, text } = commandIn(calls);
  const start = words.slice(0, 1 + upTo(1)).join(' ');
  const quoted = regexQuote(start);
  return pick([
    ...Array(5).fill({ commandPrefix: start }),
    { commandPrefix: [text, 'baz'] },
    { commandPrefix: pick([`${start} `, `${start} *`]) },
    { commandRegex: pick([quoted, `${quoted}\\b`, `(${quoted}|bar) .*`, `.*${quoted}`, `^${quoted}`, `${quoted}"`]) },
    { argsPattern: pick([quoted, `"command":"${quoted}`, `${quoted}( .*)?`]) },
  ]);
}

function tableOf(random, calls) {
  const { pick, chance, make } = random;
  const about = pick([
    ...Array(8).fill(() => ({ toolName: SHELL, ...commandRule(random, calls) })),
    () => ({ toolName: [make('«toolName»'), make('«toolName»')], argsPattern: make('«pathPattern»') }),
    () => (chance(0.5) ? { toolName: make('«toolName»') } : { mcpName: make('«server»'), toolName: make('‹*¦list›') }),
  ]);
  return {
    ...(chance(0.015) ? { toolName: pick([SHELL, SHELL, '*']) } : about()),
    decision: pick(['allow', 'allow', 'allow', 'allow', 'ask_user', 'deny']),
    priority: chance(0.005) ? 1000 : pick([0, 50, 100, 100, 245, 300, 500, 999]),
    ...(chance(0.1) && { modes: [pick(['default', 'autoEdit', 'plan'])] }),
    ...(chance(0.15) && { allowRedirection: true }),
    ...(chance(0.1) && { allowCommandSubstitution: true }),
    ...(chance(0.03) && { interactive: chance(0.5) }),
  };
}

function settingsOf({ pick, chance, make, some, upTo, commandIn }, calls) {
  const command = () =>
    `${pick([SHELL, 'ShellTool'])}(${commandIn(calls)
      .words.slice(0, 1 + upTo(1))
      .join(' ')
      .replaceAll('$', '')})`;
  const list = (most) => some(1 + upTo(most), () => (chance(0.5) ? command() : make('«listed»')));
  const maybe = (odds, value) => (chance(odds) ? value : undefined);
  return {
    tools: {
      allowed: maybe(0.2, list(12)),
      core: maybe(0.04, list(20)),
      exclude: maybe(0.15, list(1)),
      confirmationRequired: maybe(0.1, list(1)),
    },
    mcp: { allowed: maybe(0.1, [make('«server»')]), excluded: maybe(0.1, [make('«server»')]) },
    mcpServers: { [DECLARED_SERVER.name]: { ...DECLARED_SERVER.config, trust: chance(0.4) } },
    context: { includeDirectories: maybe(0.15, ['<BASE>/out']) },
    excludeTools: maybe(0.1, [SHELL]),
    allowedTools: maybe(0.1, [SHELL]),
  };
}

function roundOf(random) {
  const { pick, chance, some, upTo } = random;
  const calls = random.calls({ read: 4, edit: 2, write: 3, fetch: 2, mcp: 3, shell: 46 });
  const own = proof.files[USER];
  const mode = pick(['default', 'default', 'default', 'default', 'auto_edit', 'auto_edit', 'yolo', 'plan']);
  const project = {
    ...settingsOf(random, calls),
    ...(chance(0.8) ? { general: { defaultApprovalMode: mode } } : {}),
    policyPaths: ['~/.gemini/policies', '.gemini/policies', 'team.toml'].filter(() => chance(0.75)),
    adminPolicyPaths: chance(0.1) ? ['team.toml'] : undefined,
  };
  const tables = () => stringify({ rule: some(1 + upTo(18), () => tableOf(random, calls)) });
  return {
    calls,
    cwd: random.start(),
    files: {
      ...Object.fromEntries(POLICIES.map((file) => [file, tables()])),
      [USER]: { ...settingsOf(random, calls), ...own },
      [PROJECT]: project,
      '.geminiignore': pick(['', '', 'docs/\n', '*.ts\n!d.ts\n']),
      '~/.gemini/trustedFolders.json': { '<BASE>': chance(0.9) ? 'TRUST_FOLDER' : 'DO_NOT_TRUST' },
    },
  };
}

/** A command prompts if it names a path that an earlier one printed, so each prompt is tried again with no history. */
async function watch(proof, sandbox, round) {
  const first = await observe(proof, sandbox, round);
  const prompted = round.calls.filter(({ tool }, index) => tool === 'shell' && first[index] === 'ask');
  const again = await observe(proof, sandbox, { ...round, calls: prompted });
  return round.calls.map((call, index) => again[prompted.indexOf(call)] ?? first[index]);
}

testAgreement('gemini', roundOf, { rounds: 3, grammar, watch });
