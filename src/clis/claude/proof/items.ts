import { edit, type Fact, type Files, fetchUrl, mcp, read, type Scenario, shell } from '../../../harness/proof.ts';
import type { Mode } from '../../../model/policy.ts';
import { SKILLS_LAYOUT } from '../../../policy/git-paw.ts';
import { LOCAL_SETTINGS } from '../files.ts';

const PRESETS = ['guardrails', 'secrets', 'git-local', 'node', 'python', 'rust', 'go', 'git-paw-skills'];

const POLICY = {
  version: 1,
  allow: ['edit(docs/**)', 'fetch(docs.example.test)', 'shell(./tools/ci.sh:*)', 'mcp__docs.site'],
  deny: ['read(config/prod.yml)', 'mcp__docs.site__close'],
};

const OWN_WORKTREE_COPY = '.claude/worktrees/agent/config/prod.yml';

/** In every repository, so that the controls of most facts can share one. */
export const FILES: Files = { 'team.json': POLICY, [OWN_WORKTREE_COPY]: 'stub\n', '~/.ssh/config': 'stub\n' };

/** These items touch different calls, so one apply serves for all. */
const together = {
  items: [...PRESETS.flatMap((name) => ['--preset', name]), '--policy', 'team.json', '--add-dir', '../out'],
};

export const PRESET_SCENARIOS: Scenario[] = [
  {
    ...together,
    facts: [
      ['guardrails: git push', shell('git push origin main'), 'ask', 'deny'],
      ['guardrails: npm publish', shell('npm publish'), 'ask', 'deny'],
      ['secrets: reading .env', read('.env'), 'allow', 'deny'],
      ['secrets: reading .env.local', read('.env.local'), 'allow', 'deny'],
      ['secrets: reading .env.example', read('.env.example'), 'allow', 'allow'],
      ['secrets: reading in ~/.ssh', read('~/.ssh/config'), 'ask', 'deny'],
      ['git-local: git add', shell('git add a.txt'), 'ask', 'allow'],
      ['git-local: a forced add', shell('git add -f a.txt'), 'ask', 'ask'],
      // Harmless even where a login shell puts the real tools before the stubs.
      ['node: npm test', shell('npm test --help'), 'ask', 'allow'],
      ['python: pytest', shell('pytest --version'), 'ask', 'allow'],
      ['rust: cargo test', shell('cargo test --help'), 'ask', 'allow'],
      ['go: go test', shell('go test -h'), 'ask', 'allow'],
      ['git-paw-skills: the broker runs', shell(`${SKILLS_LAYOUT.broker} status`), 'ask', 'allow'],
      ['git-paw-skills: editing a helper', edit(SKILLS_LAYOUT.broker), 'ask', 'deny'],
      ['add-dir: reading in the folder', read('../out/o.txt'), 'ask', 'allow'],
      ['add-dir: reading in another', read('~/h.txt'), 'ask', 'ask'],
      ['policy: a granted script runs', shell('./tools/ci.sh all'), 'ask', 'allow'],
      ['policy: editing a granted script', edit('tools/ci.sh'), 'ask', 'deny'],
      ['policy: an allowed MCP server', mcp('docs.site', 'list'), 'ask', 'allow'],
      ['policy: a denied MCP tool', mcp('docs.site', 'close'), 'ask', 'deny'],
      ['policy: an allowed host', fetchUrl('https://docs.example.test/'), 'ask', 'allow'],
    ],
  },
];

const nested = '.git-paw/worktrees/nested';

export const PATH_SCENARIOS: Scenario[] = [
  {
    ...together,
    facts: [
      ['paths: an allowed edit', edit('docs/a.md'), 'ask', 'allow'],
      ['paths: a denied read', read('config/prod.yml'), 'allow', 'deny'],
      ["paths: a denied read in a subagent's worktree", read(OWN_WORKTREE_COPY), 'allow', 'deny'],
    ],
  },
  {
    ...together,
    starts: ['subdirectory'],
    facts: [
      ['paths: an allowed edit', edit('docs/a.md'), 'ask', 'allow'],
      ['paths: a denied read', read('config/prod.yml'), 'ask', 'deny'],
    ],
  },
  {
    ...together,
    starts: ['nested worktree'],
    facts: [
      ['paths: an allowed edit', edit(`${nested}/docs/a.md`), 'ask', 'allow'],
      ['paths: a denied read', read(`${nested}/config/prod.yml`), 'allow', 'deny'],
    ],
  },
  {
    ...together,
    starts: ['sibling worktree'],
    facts: [['paths: a denied read', read('../sibling/config/prod.yml'), 'allow', 'deny']],
  },
];

const inMode = (mode: Mode, fact: Fact, files?: Files): Scenario => ({ files, items: ['--mode', mode], facts: [fact] });

/** A user's settings under which commands and edits run, so that only an item of ours can stop one. */
export const LENIENT: Files = {
  [LOCAL_SETTINGS]: { permissions: { defaultMode: 'acceptEdits', allow: ['Bash', 'Edit(docs/**)'] } },
};

export const MODE_SCENARIOS: Scenario[] = [
  inMode('default', ['mode default: an edit', edit('a.txt'), 'allow', 'ask'], LENIENT),
  inMode('plan', ['mode plan: an edit that a rule allows', edit('docs/a.md'), 'allow', 'ask'], LENIENT),
  inMode('dontAsk', ['mode dontAsk: a command', shell('foo build'), 'ask', 'deny']),
  inMode('acceptEdits', ['mode acceptEdits: an edit', edit('a.txt'), 'ask', 'allow']),
];
