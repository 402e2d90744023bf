// What may be learned is listed here. All else is left out, so that a gap in these tables costs a prompt and no more.

/** `a|b c, d` is `a c`, `b c` and `d`. */
export const commands = (text = ''): string[] =>
  text
    .split(/,\s+/)
    .filter(Boolean)
    .flatMap((row) =>
      row
        .trim()
        .split(' ')
        .reduce((starts, word) => starts.flatMap((start) => word.split('|').map((one) => `${start} ${one}`)), ['']),
    )
    .map((command) => command.trim());

interface Toolchain {
  reason: string;
  /** Files at the root that show that it is in use. */
  files?: string[];
  /** Granted with any arguments. The use of one suggests these. */
  usual?: string;
  /** Granted with any arguments, once used. */
  others?: string;
  /** Granted only as typed, as an argument could name a package, a host or another goal. */
  exact?: string;
  /** Its tools are packages, so only those that its files mention are there. */
  installed?: boolean;
  /** The runners that fetch these very tools by name. `npx pytest` would fetch a stranger's package. */
  fetchedBy?: RegExp;
}

const BUILDS = 'tests, checks or builds';

export const TOOLCHAINS: Toolchain[] = [
  {
    reason: BUILDS,
    files: ['Cargo.toml'],
    usual: 'cargo test|check|clippy|build|fmt|doc|tree, cargo nextest run',
    others: `cargo bench|metadata|machete|audit|llvm-cov|expand|t|c|b, cargo nextest list, cargo insta test, cargo deny check,
      cargo miri test, rustfmt, taplo fmt|check, wasm-pack build|test, maturin build|develop`,
    exact: 'cargo fetch|clean|update|generate-lockfile, rustup show',
  },
  {
    reason: BUILDS,
    files: ['go.mod'],
    usual: 'go test|build|vet|fmt|list|doc',
    others: 'golangci-lint run|fmt, gofmt|gofumpt|goimports|staticcheck|govulncheck, go mod why|graph, go tool cover',
    exact: 'go mod tidy|download|verify, go version|clean|generate',
  },
  {
    reason: BUILDS,
    files: ['pyproject.toml', 'setup.cfg', 'requirements.txt', 'requirements-dev.txt'],
    installed: true,
    fetchedBy: /\buv/,
    usual: 'pytest, ruff check|format, mypy|pyright, ty check',
    others: `black|isort|flake8|pylint|basedpyright|pyflakes|bandit|vulture|codespell|unittest|py_compile|compileall,
      pyrefly check, pre-commit|prek run, coverage report|html|xml, mkdocs build, sphinx-build, pip list|show|check,
      uv tree|build, uv pip list|show|tree|check, poetry show|check|build, hatch test|fmt|build`,
    exact:
      'uv sync|lock|venv, poetry|pdm install|lock, pdm sync, tox|nox, source|. .venv/bin/activate|venv/bin/activate',
  },
  {
    reason: BUILDS,
    files: ['package.json'],
    installed: true,
    fetchedBy: /\b(?:npx|bun)/,
    usual: 'tsc|vitest|jest|eslint|prettier, biome check, playwright test',
    others: `tsgo|vue-tsc|svelte-check|oxlint|oxfmt|knip|mocha|ava|stylelint|markdownlint|markdownlint-cli2|publint|tsup|tsdown,
      biome lint|format|ci, vite|next|astro|nuxt build, next lint, astro check, cypress run, prisma generate|validate|format,
      dprint check|fmt, bun test, deno test|lint|fmt|check, npm|pnpm ls|list|why|outdated`,
    exact: 'npm|pnpm|yarn|bun install, npm|pnpm|bun i, npm ci, npm|pnpm audit, node --test',
  },
  {
    reason: BUILDS,
    files: ['mix.exs'],
    usual: 'mix test|compile|format',
    others: 'mix credo|dialyzer|xref|docs|sobelow|coveralls|precommit|help|deps.tree|phx.routes',
    exact: 'mix deps.get|deps.compile|deps',
  },
  { reason: BUILDS, others: 'rspec|rubocop|standardrb|brakeman, rails test|routes, srb tc', exact: 'bundle install' },
  {
    reason: BUILDS,
    others: 'phpunit|pest|phpstan|psalm|pint|phpcs, php artisan test',
    exact: 'composer install|validate',
  },
  { reason: BUILDS, usual: 'dotnet build|test|format', exact: 'dotnet restore' },
  { reason: BUILDS, files: ['Package.swift'], usual: 'swift build|test', others: 'swiftlint|swiftformat' },
  { reason: BUILDS, others: 'dart|flutter test|analyze, dart format', exact: 'dart|flutter pub get' },
  {
    reason: BUILDS,
    others: `zig build|test|fmt, bazel build|test|query, cmake --build, ctest, meson compile|test, cabal|stack build|test,
      dune build|test, gleam build|test|check|format, shellcheck|shfmt|actionlint|hadolint|yamllint|typos|clang-format,
      terraform|tofu fmt|validate, helm lint, buf lint|format`,
  },
  {
    reason: 'only reads',
    usual: 'git status|diff|log|show|rev-parse, git branch --show-current',
    others: `git rev-list|ls-files|ls-tree|merge-base|describe|shortlog|show-ref|check-ignore|for-each-ref|cherry,
      git stash|worktree list, docker ps|images, docker compose ps, rg,
      ls|wc|which|pwd|stat|du|df|uname|whoami|basename|dirname|realpath|sleep|lsof|true|nproc, command -v`,
    exact: 'git branch|tag|remote, git ls-remote origin, gh auth status, date, head|tail|sort|uniq|nl',
  },
  {
    reason: 'keeps work in this repository',
    usual: 'git add|commit, git switch -c, git checkout -b',
    others: 'mkdir|touch, git mv|switch|cherry-pick, git fetch origin|upstream, git restore --staged',
    exact: `git fetch|pull|stash, git stash pop|apply, git rebase|merge --continue|origin/main|origin/master,
      git checkout main|master, git pull origin main|master`,
  },
  {
    reason: 'keeps issues in this repository',
    usual: 'bd|br show|list|ready|search|create|update|close|dep|comments',
  },
];

/** What may follow an `exact` command. None names a file, a package or a host. */
export const HARMLESS_FLAG =
  /^(?:-\d+|-[navrcq]|-vv|-ba|\.\/\.\.\.|--(?:frozen(?:-lockfile)?|locked|immutable|offline|check|quiet|silent|all|list|dev|all-(?:extras|groups|packages)|ignore-scripts|prune|rebase|ff-only|no-edit))$/;

const OUTSIDE = ['* /*', '* ~*', '* $*', '*../*'];

/** What a build tool that we know nothing of may take as one more goal. */
export const FURTHER_GOALS = [' *deploy*', ' *publish*'];

/** Arguments that make a granted command write elsewhere, read elsewhere or start a program. Each gets an ask. */
export const CARVED_OUT: Record<string, string[]> = {
  'git diff': [' *--output*', ' *--ext-diff*', ' *--no-index*', ...OUTSIDE],
  'git log': [' *--output*', ' *--ext-diff*'],
  'git show': [' *--output*', ' *--ext-diff*'],
  'git shortlog': [' *--output*'],
  'git rev-list': [' *--output*'],
  'git stash list': [' *--output*'],
  'git fetch origin': [' *--upl*', ' *:*', ' *--mu*'],
  'git fetch upstream': [' *--upl*', ' *:*', ' *--mu*'],
  'git switch': [' -f*', ' * -f*', ' *--f*', ' *--di*', ' *-C*'],
  'git restore --staged': [' *--w*', ' *-W*'],
  rg: [' *--pre*', ' *--hostname-bin*', ...OUTSIDE, '* ..', '* .. *', '* .env*', '*/.env*'],
  wc: [' *--f*'],
  du: [' *--f*'],
  'deno test': [' *://*', ' *npm:*', ' *jsr:*'],
  'cmake --build': [...FURTHER_GOALS, ' *install*'],
  'zig build': [...FURTHER_GOALS, ' *--prefix*', '* -p *'],
  'dotnet build': [' *-t:*', ' */t:*', ' *-target:*', ' *Deploy*'],
  'go test': [' *-exec*', ' *-toolexec*'],
  'go build': [' *-toolexec*'],
  'go list': [' *-toolexec*'],
  'go vet': [' *-vettool*', ' *-toolexec*'],
};

/** Runners and proxies that start a tool here, as this user. A rule names the tool too, and never the runner alone. */
export const LAUNCHERS = commands(`uv|poetry|pipenv|pdm|hatch|pixi|rye run, uv tool run, uvx|npx|bunx, bun x,
  pnpm|yarn|bundle|mise exec, mise x, go tool, rtk proxy, rtk|time|nice|env|corepack|timeout|pnpm|yarn|bun,
  python|python3|.venv/bin/python|venv/bin/python -m, coverage run -m`);

/** By program, the options that may come before its subcommand or tool. A `=` marks one that has a value. */
export const OWN_OPTIONS: Record<string, string> = {
  uv: `-q --quiet --frozen --locked --offline --no-sync --active --dev --no-dev --all-extras --all-groups --all-packages
    --package= --extra= --group= --project= --directory= --python=`,
  poetry: '-q -C= --directory=',
  npx: '-y --yes --no --no-install',
  bunx: '--bun',
  npm: '-s --silent --workspaces -ws --if-present -w= --workspace= --prefix=',
  pnpm: '-s --silent -r --recursive -w --workspace-root --parallel --stream --if-present --filter= -F= -C= --dir=',
  yarn: '-s --silent --cwd= workspace=',
  bun: '--silent --bun --filter= --cwd=',
  cargo: '-q --quiet --locked --offline +stable +nightly --release --bin= -p= --package= --features= --all-features',
  git: '--no-pager -P --no-optional-locks -C=',
  go: '-C=',
  make: '-s -C=',
  bd: '--readonly --json',
};

/** Variables that change how a tool reports or which tests it picks, and not which code it loads or whom it calls. */
export const HARMLESS_VARIABLE =
  /^(?:CI|DEBUG|TZ|LANG|LC_ALL|TERM|(?:NO|FORCE|CARGO_TERM)_COLOR|(?:NODE|MIX|RAILS|APP)_ENV|RUST_(?:LOG|BACKTRACE)|PYTHON(?:PATH|UNBUFFERED|DONTWRITEBYTECODE|HASHSEED)|CGO_ENABLED|GOOS|GOARCH|CARGO_INCREMENTAL|SQLX_OFFLINE|INSTA_UPDATE|UV_(?:NO_SYNC|FROZEN|CACHE_DIR)|QT_QPA_PLATFORM|DJANGO_SETTINGS_MODULE|\w*(?:LOG_LEVEL|VERBOSE)|\w*TESTS?(?:_THREADS)?)$/;
