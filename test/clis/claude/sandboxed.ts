export const AUTO_ALLOW = {
  sandbox: { enabled: true, autoAllowBashIfSandboxed: true, excludedCommands: ['npm *', 'cargo'] },
  permissions: { ask: ['Bash(bar *)'], deny: ['Bash(baz *)', 'Read(.env)', 'Edit(config/**)'] },
};

/** Commands and their verdicts under `AUTO_ALLOW`. A live test tries each on the real CLI. */
export const SANDBOXED = Object.entries({
  allow: [
    ...['foo', 'foo > x.txt', "bash -c 'baz 1'", 'foo $(foobar)', 'foo $X', '(foo)', 'foo {a,b}', 'cat ../out/o.txt'],
    ...['touch .claude/x', 'npm i && foo', 'cargo x', 'cd .. && foo'],
  ],
  ask: ['bar 1', 'X="$(bar 1)" foo y', 'npm i', 'timeout 5 npm i', 'cargo', 'X=1 foo', 'eval foo', 'f() { foo; }; f'],
  deny: ['baz 1', 'foo $(baz)', 'cat .env', 'foo > config/prod.yml'],
}).flatMap(([verdict, commands]) => commands.map((command) => [command, verdict]));
