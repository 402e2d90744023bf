import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decide } from '../../src/clis/copilot/hook/decide.ts';
import { openDisk } from '../../src/host/disk.ts';
import { makeRepo } from '../support/repo.ts';

const rules = {
  deny: {
    shell: ['git push *', 'sudo *', 'make release', 'tools/wipe.sh *', 'say "a b" *'],
    read: ['/**/.env', '/**/.env.[a-df-z]*', '~/.ssh/**'],
    edit: ['./config/prod.yml', './vendor'],
    fetch: ['*.bad.test', 'worse.test'],
    mcp: ['tracker__close', 'my.db', `${'s'.repeat(58)}__close_ticket`],
  },
  ask: { shell: ['git -* push *', 'git add * -f*', 'git push --dry-run *'], edit: ['./*.lock'] },
};

/** Checks rows of a tool's arguments and the answer, in one repository. */
function check(rows, toCall, env = {}) {
  const repo = makeRepo({ 'config/prod.yml': '', 'sub/.env': 'KEY=1', '.env.example': '', 'src/a.ts': '' });
  repo.worktree('../sibling');
  repo.write('../home/.copilot/settings.json', '// mine\n{"deniedUrls": ["https://*.mine.test/x"]}');
  symlinkSync(repo.path('sub/.env'), repo.path('link'));
  symlinkSync(repo.path('config'), repo.path('linked'));
  const filesUnder = (folder) => repo.git('-C', folder, 'ls-files').trim().split('\n');
  const { root, home } = repo;
  const world = { rules, root, home, env, own: [repo.path('.git/setup-cli')], disk: openDisk(), filesUnder };
  const answer = (input) => {
    const [toolName, toolArgs] = toCall(input);
    return decide({ cwd: root, toolName, toolArgs }, world)?.effect ?? 'nothing';
  };
  expect(rows.map(([input]) => [input, answer(input)])).toEqual(rows);
}

const all = (answer, ...inputs) => inputs.map((input) => [input, answer]);
const bash = (command) => ['bash', { command }];

test('commands', () =>
  check(
    [
      ...all('deny', 'git push', 'git  "push" origin 2>&1', '/usr/bin/git push', 'X=1 git push', 'git push --dry-run'),
      ...all('deny', 'a && git push', 'echo $(git push)', 'if a; then git push; fi', 'env X=1 timeout 5 git push'),
      ...all('deny', `bash -lc 'a; git push'`, 'eval git push', 'sh <<E\ngit push\nE', 'find . -exec git push \\;'),
      ...all('deny', 'sudo ls', 'make release', './tools/wipe.sh', `say 'a b' c`, 'git push; ('),
      ...all('ask', 'git -C . push', 'git add a -f', 'git $X', '$(which git) push', 'git pu${S}', 'a | sh', 'echo "'),
      ...all('nothing', 'git pushx', 'echo git push', 'make release now', 'git commit -m "$(cat a)"', 'a || sh'),
      ...all('nothing', 'git add a && rm -f b', '"$VENV/bin/python" a', 'cat <<E\ngit push\nE', '[ -f a ]', ''),
      [`echo ${'a'.repeat(70_000)}`, 'ask'],
    ],
    bash,
  ));

test('PowerShell', () =>
  check(
    [
      ...all('deny', 'cat sub\\.env', 'C:\\Git\\bin\\git.exe push', 'Git push', 'echo a > config\\prod.yml'),
      ...all('nothing', 'cat src\\a.ts', 'git status'),
    ],
    (command) => ['powershell', { command }],
  ));

test('files and URLs that a command names', () =>
  check(
    [
      ...all('deny', 'cat sub/.env', 'cat link', 'cat sub/.e*', 'a < .env', 'head ~/.ssh/id', 'cat "$HOME/.ssh/id"'),
      ...all('deny', 'a > config/prod.yml', 'cd config && tee prod.yml', 'sed -i s/a/b/ linked/prod.yml'),
      ...all('deny', 'cp a/prod.yml config', 'rm -r config', 'mv vendor x', 'curl -s https://A.bad.test./x'),
      ...all('deny', 'cp sub/.env x', 'node --env-file=sub/.env a', 'grep KEY sub/.env'),
      ...all('ask', 'cd a;'.repeat(99), 'grep -rn KEY .', 'grep -r KEY', 'rm -r .github'),
      ...all('nothing', 'cat .env.example', 'cat config/prod.yml', 'echo .env >> .gitignore', 'grep -r KEY src'),
      ...all('nothing', 'cat sub/*', 'cp a config', 'a 2>&1 >/dev/null', `git commit -m "${'a'.repeat(300)}"`),
    ],
    bash,
  ));

test('tools', () => {
  const patch = (line) => ['apply_patch', `*** Begin Patch\r\n*** Add File: a\r\n+a\r\n${line}\r\n*** End Patch`];
  const search = (args) => ['grep', { pattern: 'key', output_mode: 'content', ...args }];
  const at = (tool, ...paths) => paths.map((path) => [tool, { path }]);
  check(
    [
      ...all('deny', ...at('view', '.env', 'sub/../sub/.ENV', '.env.local', 'link', '../home/.ssh/a/b')),
      ...all('deny', ...at('create', 'linked/prod.yml', 'vendor/a/b', '../sibling/config/prod.yml')),
      ...all('ask', ...at('edit', 'a.lock', '.git/setup-cli/a', '.github/copilot/settings.local.json')),
      ...all(
        'nothing',
        ...at('edit', 'sub/a.lock', 'sub/config/prod.yml', '../config/prod.yml'),
        ...at('view', '/', '.'),
      ),
      ...all('deny', patch('*** Delete File: config/prod.yml'), patch('  *** Move to: vendor/a')),
      ...all('deny', patch('*** Update File: sub/.env'), search({ paths: ['src', 'sub/.env'] })),
      ...all('nothing', patch('+*** Delete File: config/prod.yml')),
      ...all('ask', search({}), search({ pattern: '(?i)x' }), search({ paths: 'sub', glob: '.env' })),
      ...all('nothing', search({ pattern: 'other' }), search({ glob: '*.ts' }), search({ output_mode: 'count' })),
      ...all('deny', ['web_fetch', { url: 'http://me@worse.test:80/' }], ['web_fetch', { url: 'a.b.bad.test/x' }]),
      ...all(
        'nothing',
        ['web_fetch', { url: 'https://bad.test/' }],
        ['web_fetch', { url: 'https://a.test/worse.test' }],
      ),
      ...all('deny', ['tracker-close', {}], ['my-db-query', {}], [`${'s'.repeat(58)}-close`, {}]),
      ...all('nothing', ['tracker-close_all', {}], ['list_agents']),
    ],
    (call) => call,
  );
});

test("an ask never stands in for the user's own deny", () => {
  check(
    [
      ['git add a -f; curl https://a.MINE.test', 'deny'],
      ['curl https://a.mine.test', 'nothing'],
    ],
    bash,
  );
  check(
    [
      ['git add a -f', 'deny'],
      ['ls', 'nothing'],
    ],
    bash,
    { GIT_SETUP_CLI_NO_ASKS: '1' },
  );
});
