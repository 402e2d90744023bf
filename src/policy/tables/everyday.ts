import type { Rule } from '../../model/rule.ts';
import { each, shell, type Table } from './table.ts';

/** None runs a script of the repository's. Saying so spares a plan from loading the shell parser. */
const allows = (rows: Record<string, string>): Rule[] => shell('allow', rows, { script: false });

const narrowing = (narrows: string, patterns: string[], reason: string): Rule[] =>
  shell('ask', each(patterns, reason), { narrows });

const FORCING = 'would discard uncommitted work';

export const GIT_LOCAL: Table = {
  summary: 'allow git add, git commit and new branches; ask when forced',
  rules: () => [
    ...allows({
      'git add *': 'stages files',
      'git commit *': 'commits locally',
      ...each(['git switch -c *', 'git checkout -b *'], 'creates a branch'),
    }),
    ...narrowing(
      'git add *',
      ['git add -f*', 'git add * -f*', 'git add *--f*', 'git add -Af*'],
      'would stage ignored files',
    ),
    ...narrowing(
      'git commit *',
      [
        'git commit *--no-veri*',
        'git commit -n*',
        'git commit * -n *',
        'git commit * -n',
        'git commit -an*',
        'git commit -qn*',
      ],
      "skips the repository's checks",
    ),
    ...narrowing('git switch -c *', ['git switch -c * -f*', 'git switch -c * --f*', 'git switch -c * --di*'], FORCING),
    ...narrowing('git checkout -b *', ['git checkout -b * -f*', 'git checkout -b * --f*'], FORCING),
  ],
};

const PURPOSES = { test: 'runs the tests', build: 'builds', lint: 'checks the code', format: 'formats the code' };

const toolchain = (name: string, suits: string[], commands: Record<keyof typeof PURPOSES, string[]>): Table => ({
  summary: `allow ${name}'s usual test, build, lint and format commands`,
  note: 'An agent can run any code through these commands: it can edit the tests and build files that they run.',
  suits,
  rules: () =>
    Object.entries(PURPOSES).flatMap(([purpose, reason]) => {
      const patterns = commands[purpose as keyof typeof PURPOSES].map((command) => `${command} *`);
      return allows(each(patterns, reason));
    }),
});

const packageScripts = (...names: string[]): string[] =>
  names.flatMap((name) => [`npm run ${name}`, `pnpm ${name}`, `pnpm run ${name}`, `yarn ${name}`, `bun run ${name}`]);

/** A tool alone, through uv, and as a module. */
const pythonTools = (...commands: string[]): string[] =>
  commands.flatMap((command) =>
    ['', 'uv run ', 'python -m ', 'python3 -m ', 'uv run python -m '].map((runner) => runner + command),
  );

export const LANGUAGES: Record<string, Table> = {
  node: toolchain('Node.js', ['package.json'], {
    test: ['npm test', 'bun test', ...packageScripts('test')],
    build: packageScripts('build'),
    lint: packageScripts('lint', 'typecheck'),
    format: packageScripts('format'),
  }),
  python: toolchain('Python', ['pyproject.toml', 'setup.py', 'requirements.txt'], {
    test: pythonTools('pytest'),
    build: ['uv build', 'poetry build'],
    lint: pythonTools('ruff check', 'mypy', 'flake8'),
    format: pythonTools('ruff format', 'black'),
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
};
