import type { NotEnforced } from '../model/policy.ts';
import type { Effect, Rule } from '../model/rule.ts';
import { gitPawRules, SCRIPTS_LAYOUT, SKILLS_LAYOUT, withheldRows } from './git-paw.ts';
import { editDenies } from './protect.ts';

export interface Table {
  summary: string;
  rules(): Rule[];
  /** Said in the plan. */
  note?: string;
  /** What it does not grant, and why. */
  withheld?(): NotEnforced[];
  /** A file or folder at the root that shows that the table suits a repository. Absent means that it always does. */
  suits?: string[];
}

/** Rows are pattern to reason. */
const shell = (effect: Effect, rows: Record<string, string>, more: Partial<Rule> = {}): Rule[] =>
  Object.entries(rows).map(([pattern, reason]) => ({ effect, tool: 'shell', pattern, reason, ...more }));

const each = (patterns: string[], reason: string): Record<string, string> =>
  Object.fromEntries(patterns.map((pattern) => [pattern, reason]));

const denyRead = (anchor: Rule['anchor'], patterns: string[], reason: string): Rule[] =>
  patterns.map((pattern) => ({ effect: 'deny', tool: 'read', anchor, pattern, reason }));

/** Every `.env.X` but example, sample and template. A `!` rule would be shorter, but cancels the user's own rules. */
const ENV_VARIANTS = [
  '*.*',
  '[a-df-ru-z0-9_]*',
  'e[a-wyz0-9]*',
  'ex[b-z]*',
  's[b-z0-9]*',
  'sa[a-ln-z]*',
  't[a-df-z0-9]*',
  'te[a-ln-z0-9]*',
  'temp',
].map((suffix) => `**/.env.${suffix}`);

const PURPOSES = { test: 'runs the tests', build: 'builds', lint: 'checks the code', format: 'formats the code' };

const toolchain = (name: string, suits: string[], commands: Record<keyof typeof PURPOSES, string[]>): Table => ({
  summary: `allow ${name}'s usual test, build, lint and format commands`,
  note: 'An agent can run any code through these commands: it can edit the tests and build files that they run.',
  suits,
  rules: () =>
    Object.entries(PURPOSES).flatMap(([purpose, reason]) => {
      const patterns = commands[purpose as keyof typeof PURPOSES].map((command) => `${command} *`);
      return shell('allow', each(patterns, reason));
    }),
});

const packageScripts = (...names: string[]): string[] =>
  names.flatMap((name) => [`npm run ${name}`, `pnpm ${name}`, `pnpm run ${name}`, `yarn ${name}`]);

export const ALLOWLIST: Table = {
  summary: "grant git-paw's helper scripts, with their protections",
  suits: [SCRIPTS_LAYOUT.shield],
  withheld: withheldRows,
  rules: () => gitPawRules(SCRIPTS_LAYOUT),
};

export const PRESETS: Record<string, Table> = {
  guardrails: {
    summary: 'deny what git cannot undo or what leaves the machine',
    rules: () => [
      ...shell('deny', {
        'sudo *': 'acts as another user',
        'git push *': 'leaves the machine',
        ...each(['git reset --hard *', 'git checkout *', 'git restore *'], 'can discard uncommitted work'),
        'git clean *': 'deletes untracked files',
        ...each(['npm publish *', 'yarn publish *', 'pnpm publish *'], 'publishes a package'),
        'kubectl delete *': 'deletes from a cluster',
      }),
      ...shell(
        'ask',
        each(
          ['git stash -a *', 'git stash --all *', 'git stash * -a*', 'git stash *--al*'],
          'stashes ignored files, the settings among them',
        ),
      ),
    ],
  },
  secrets: {
    summary: 'deny reading .env files, *.pem, ~/.ssh and ~/.aws',
    note: 'A read rule does not stop `grep -r`, `git show` or a program that opens the file itself.',
    rules: () => [
      ...denyRead('disk', ['**/.env'], 'holds credentials'),
      ...denyRead('disk', ENV_VARIANTS, 'its variants, but not .example, .sample or .template'),
      ...denyRead('disk', ['**/*.pem'], 'private keys'),
      ...denyRead('home', ['.ssh/**', '.aws/**'], 'your own keys'),
      { effect: 'deny', tool: 'edit', anchor: 'disk', pattern: '**/.env', reason: 'a copy could overwrite it' },
    ],
  },
  'git-local': {
    summary: 'allow git add and git commit; ask for forced adds',
    rules: () => [
      ...shell('allow', { 'git add *': 'stages files', 'git commit *': 'commits locally' }),
      ...shell(
        'ask',
        each(['git add -f*', 'git add * -f*', 'git add *--f*', 'git add -Af*'], 'would stage ignored files'),
        { narrows: 'git add *' },
      ),
    ],
  },
  node: toolchain('Node.js', ['package.json'], {
    test: ['npm test', ...packageScripts('test')],
    build: packageScripts('build'),
    lint: packageScripts('lint', 'typecheck'),
    format: packageScripts('format'),
  }),
  python: toolchain('Python', ['pyproject.toml', 'setup.py', 'requirements.txt'], {
    test: ['pytest'],
    build: ['uv build', 'poetry build'],
    lint: ['ruff check', 'mypy', 'flake8'],
    format: ['ruff format', 'black'],
  }),
  rust: toolchain('Rust', ['Cargo.toml'], {
    test: ['cargo test'],
    build: ['cargo build'],
    lint: ['cargo check', 'cargo clippy'],
    format: ['cargo fmt'],
  }),
  go: toolchain('Go', ['go.mod'], {
    test: ['go test'],
    build: ['go build'],
    lint: ['go vet', 'golangci-lint run'],
    format: ['go fmt'],
  }),
  'git-paw-skills': {
    summary: "the allowlist for git-paw 0.20's layout",
    suits: [SKILLS_LAYOUT.shield],
    withheld: withheldRows,
    rules: () => {
      const protects = Object.values(SKILLS_LAYOUT);
      // In 0.20 the old copies still exist and run.
      const typing = [
        `${SKILLS_LAYOUT.sweep} tell *`,
        `${SCRIPTS_LAYOUT.sweep} approve *`,
        `${SCRIPTS_LAYOUT.sweep} tell *`,
      ];
      return [
        ...gitPawRules(SKILLS_LAYOUT),
        ...shell('ask', each(typing, 'types into another pane'), { protects }),
        ...editDenies(`${SCRIPTS_LAYOUT.shield}/**`, protects),
      ];
    },
  },
};
