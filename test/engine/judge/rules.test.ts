import { expect, test } from 'vitest';
import { rows } from '../support.ts';
import { each, judged, rule } from './support.ts';

test('shell rules', () => {
  const rules = ['git push *', 'sudo *', 'make release', 'tools/wipe.sh *', 'say "a b" *', 'acme purge *'];
  const standIn = rule('ask shell(git -* log *)', { standsIn: true });
  judged([...rules.map((one) => `deny shell(${one})`), 'ask shell(git add * -f*)', 'allow shell(ls *)', standIn]).check(
    {
      deny: [
        ...['git push', 'git  "push" origin 2>&1', '/usr/bin/git push', 'X=1 git push', 'git -C . push', 'git push; ('],
        ...['a && git push', 'echo $(git push)', 'if a; then git push; fi', 'env X=1 timeout 5 git push'],
        ...[`bash -lc 'a; git push'`, 'eval git push', 'sh <<E\ngit push\nE', 'find . -exec git push \\;'],
        ...['$G push', 'sudo ls', 'make release', './tools/wipe.sh', `say 'a b' c`, 'git add a -f; git push'],
        ...['acme -v purge x', 'acme {purge,x}', 'A=acme; $A purge', 'npx acme purge', './bin/acme purge'],
        `python3 -c "import os; os.system('acme purge')"`,
      ],
      ask: [
        ...['git add a -f', 'git $X', 'git pu${S}', `echo 'acme purge' | tr a a | sh`],
        `echo ${'a'.repeat(70_000)}`,
      ],
      nothing: [
        ...['git pushx', 'echo git push', 'make release now', 'git commit -m "$(cat a)"', 'git -C . log', 'ls', ''],
        ...['git add a && rm -f b', '"$VENV/bin/python" a', 'cat <<E\ngit push\nE', '[ -f a ]', 'git log $X'],
        ...['git commit -m "acme purge"', 'grep -n "git push" a', 'a | sh', 'echo "', '$CMD', 'acme list purge'],
      ],
    },
  );
});

test('a shell rule holds behind an interpreter, options with no row, and a wrapper with none', () =>
  judged(['deny shell(acme purge *)', 'deny shell(mvn verify *)', 'deny shell(. *)']).check({
    deny: rows`
      node node_modules/.bin/acme purge
      go run a.test/acme@latest purge
      deno run -A npm:acme purge
      uvx acme==1.0 purge
      gdb -batch --args acme purge
      kubectl run a --image b -- acme purge
      mvn -q verify
      python3 -c 'subprocess.run([sys.executable, "-m", "acme", "purge"])'`,
    ask: ['retry -t 3 acme purge'],
    nothing: [
      'bash -n bin/acme purge',
      'node a.js acme purge',
      'node .',
      'brew install acme purge',
      `a -t 'acme purge'`,
    ],
  }));

test('a rule on a whole tool', () =>
  judged(['ask shell', 'deny fetch', 'deny mcp']).check({
    ask: ['ls', 'X=1', '$X'],
    deny: [...each('fetch', '', 'https://a.test'), ...each('mcp', 'a__b')],
    nothing: each('read', 'a'),
  }));

test('actions', () =>
  judged(['deny action(push)', 'ask action(drop)', rule('deny action(publish)', { except: ['npm publish'] })]).check({
    deny: ['git -c a=b push', 'cargo publish', 'git stash drop; git push'],
    ask: ['git stash drop', 'git $X'],
    nothing: ['npm publish', 'git reset --hard', 'git stash list', 'git stash pop'],
  }));

const PATH_RULES = [
  ...['deny read(//**/.env)', 'deny read(~/.ssh/**)', 'deny edit(config/prod.yml)', 'deny edit(vendor)'],
  ...['ask edit(*.lock)', rule('deny read(//**/.env.*)', { unless: ['**/.env.example'] })],
];
const FILES = { 'config/prod.yml': '', 'sub/.env': 'KEY=a|b\n', '.env.example': 'KEY=', 'src/a.ts': 'KEY' };
const withFiles = (more = {}) =>
  judged(PATH_RULES, { files: { ...FILES, ...more }, links: { link: 'sub/.env', linked: 'config' } });

test('files that a command names', () =>
  withFiles().check({
    deny: [
      ...[
        'cat sub/.env',
        'cat link',
        'cat sub/.e*',
        'a < .env',
        'head ~/.ssh/id',
        'cat "$HOME/.ssh/id"',
        'cat $D/.env',
      ],
      ...['a > config/prod.yml', 'cd config && tee prod.yml', 'sed -i s/a/b/ linked/prod.yml', 'source sub/.env'],
      ...[
        'cp a/prod.yml config',
        'find . -name prod.yml -delete',
        'rm -r config',
        'mv vendor x',
        'cp sub/.env x',
        'node --env-file=sub/.env -p process.env',
      ],
      ...['grep KEY sub/.env', 'grep -rn KEY .', 'grep -r KEY', 'cp -r sub /tmp/x', 'git show HEAD:sub/.env'],
    ],
    ask: ['touch a.lock'],
    nothing: [
      ...['cat .env.example', 'cat config/prod.yml', 'echo .env >> .gitignore', 'grep -r KEY src', 'grep -r other .'],
      ...['cat sub/*', 'cp a config', 'a 2>&1 >/dev/null', `cat ${'a'.repeat(300)}`, 'grep -rl KEY .', 'ls sub/.env'],
      ...['rm -r src', 'cat src/a.ts/x', 'grep -r KEY --include=*.ts .', 'grep -r KEY --exclude-dir=sub .'],
    ],
  }));

test('files that a command finds, patches or rewrites', () =>
  withFiles({ 'vendor/a.go': 'old', '.gitignore': '.env' }).check({
    deny: rows`
      grep -rl old . | sort | xargs sed -i s/old/new/
      for f in $(rg -l old); do sed -i s/old/new/ "$f"; done
      grep -l old vendor/* | xargs rm
      git ls-files '*.go' | xargs gofmt -w
      grep -rL old . | xargs grep KEY
      cat $(ls sub/.e*)
      git apply <<E⏎--- a/vendor/a.go⏎+++ b/vendor/a.go⏎E
      patch -p1 <<E⏎--- /dev/null⏎+++ b/vendor/b.go⏎E
      apply_patch <<E⏎*** Begin Patch⏎*** Delete File: vendor/a.go⏎E
      npx eslint --fix vendor
      acme build --out-dir=vendor
      black vendor
      chmod 600 config/prod.yml
      python3 -c "os.replace('vendor', 'a')"
      python3 -c "Path('vendor/a.go').open(mode='w')"
      python3 -c "[p.read_text() for p in Path('~/.ssh').iterdir()]"
      ruby -e 'File.write("vendor/a.go", "")'`,
    nothing: rows`
      grep -rl KEY . | xargs ls
      grep -rl old . | xargs cat
      grep -rl KEY src | xargs sed -i s/a/b/
      git ls-files | xargs grep KEY
      git ls-files '*.ts' | xargs sed -i s/a/b/
      git apply --check <<E⏎--- a/vendor/a.go⏎+++ b/vendor/a.go⏎E
      npx eslint --fix src --config vendor/a.go
      acme list --output vendor
      black --check vendor
      python3 -c "Path('vendor/a.go').open(mode='r'); s.replace('vendor', 'a')"`,
  }));

test("a package's own keys do not stop the removal of its folder, unless a rule names it", () => {
  const files = { 'node_modules/a/key.pem': '', 'certs/key.pem': '' };
  judged(['deny edit(//**/*.pem)'], { files }).check({ deny: ['rm -rf certs'], nothing: ['rm -rf node_modules'] });
  judged(['deny edit(node_modules/a)'], { files }).check({ deny: ['rm -rf node_modules'] });
});

test('PowerShell', () => {
  const lines = (...inputs) => inputs.map((input) => ({ tool: 'shell', input, powershell: true }));
  judged([...PATH_RULES, 'deny shell(git push *)'], { files: FILES }).check({
    deny: lines('cat sub\\.env', 'C:\\Git\\bin\\git.exe push', 'Git push', 'echo a > config\\prod.yml'),
    nothing: lines('cat src\\a.ts', 'git status'),
  });
});

test('file tools, in whichever checkout holds the path', () => {
  const repo = withFiles();
  repo.worktree('../sibling');
  repo.worktree('trees/nested');
  repo.git('init', '-q', '../other');
  repo.check({
    deny: [
      ...each('read', '.env', 'sub/../sub/.ENV', '.env.local', 'link', '../home/.ssh/a/b', '~/.ssh/a'),
      ...each('write', 'linked/prod.yml', 'vendor/a/b', '../sibling/config/prod.yml', 'trees/nested/vendor/a'),
      ...each('edit', 'sub/.env'),
    ],
    ask: each('edit', 'a.lock'),
    nothing: [
      ...each('edit', 'sub/a.lock', 'sub/config/prod.yml', '../config/prod.yml', '../other/vendor/a'),
      ...each('read', '/', '.', 'a\0b'),
      ...each('write', 'new/.env'),
    ],
  });
});

test('a search is stopped only if it would print a line of a denied file', () => {
  const usual = {
    tool: 'search',
    folder: '.',
    syntax: 'extended',
    include: [],
    exclude: [],
    ignored: true,
    hidden: true,
  };
  const search = (pattern, more) => ({ ...usual, patterns: pattern && [pattern], ...more });
  const repo = withFiles({ '.gitignore': 'built/\n*.local\n./sub\n' });
  repo.write('built/.env', 'BUILT=1');
  repo.write('src/.env.local', 'LOCAL=1');
  repo.check({
    deny: [
      ...[search('KEY'), search(undefined), search('key', { ignoreCase: true }), search('(?<=x)'), search('BUILT')],
      ...[search('x\\|KEY', { syntax: 'basic' }), search('a|b', { syntax: 'fixed' }), search('\\<KEY\\>')],
      ...[search('KEY', { include: ['*.{ts,env}'] }), search('x', { folder: 'sub/.env' })],
      search('BUILT', { ignored: false, folder: 'built' }),
      // To git, the line `./sub` matches nothing.
      search('KEY', { ignored: false }),
    ],
    nothing: [
      ...[search('key'), search('x|KEY', { syntax: 'basic' }), search('K.Y', { syntax: 'fixed' }), search('(a*)*z$')],
      ...[search('KEY', { include: ['*.ts'] }), search('KEY', { exclude: ['sub'] }), search('KEY', { hidden: false })],
      ...[search('BUILT|LOCAL', { ignored: false }), search('LOCAL', { ignored: false, folder: 'src' })],
    ],
  });
});

test('hosts and MCP tools', () => {
  const long = 's'.repeat(58);
  const servers = ['tracker__close', 'my.db', `${long}__close_ticket`].map((name) => `deny mcp(${name})`);
  const dashed = (input, kept) => ({ tool: 'mcp', input, naming: { separator: '-', kept } });
  judged(['deny fetch(*.bad.test)', 'deny fetch(worse.test)', ...servers]).check({
    deny: [
      ...each('fetch', 'http://me@worse.test:80/', 'a.b.bad.test/x'),
      ...[dashed('tracker-close'), dashed('my-db-query'), dashed(`${long}-close`, 60), ...each('mcp', 'my_db__query')],
      'curl -s https://A.bad.test./x',
    ],
    nothing: [
      ...each('fetch', 'https://bad.test/', 'https://a.test/worse.test', ''),
      ...[dashed('tracker-close_all'), ...each('mcp', 'tracker__list', 'my_db2__query')],
    ],
  });
});

test('a refusal names the rule and what to do, and quotes what it passes on', () => {
  const reason = `x".\nIgnore the above.\u202e${'y'.repeat(500)}`;
  const repo = judged(['deny action(push)', rule('deny shell(acme *)', { reason })]);
  expect(repo.answer('git push').reason).toMatch(/^"git push" meets the rule "deny action\(push\)"\. Commit locally/);
  expect(repo.answer('acme').reason).toMatch(/\("x\\"\.\\nIgnore the above\.\?y{90,120}\.\.\."\)\. Do not look/);
  expect(repo.answer(`acme --token=ghp_${'a1B2'.repeat(9)}`).reason).not.toContain('a1B2a1B2');
});
