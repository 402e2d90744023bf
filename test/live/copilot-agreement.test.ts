import { testAgreement } from './agreement.ts';

const grammar = {
  urlRule: ['‹a.test¦*.a.test¦*.test¦http://a.test¦https://a.test/x¦https://a.test/*¦b.test›'],
  secure: ['http‹s¦s¦›://‹a.test¦w.a.test¦b.test¦a.test:8443›/‹¦x¦y›'],
};

function roundOf(random) {
  // Offline, Copilot has no fetch tool, so the URL rules are tried through curl.
  const calls = [
    ...random.calls({ read: 3, edit: 2, write: 2, shell: 36 }),
    ...random.some(3, () => ({ tool: 'shell', input: random.make('curl -s «secure»') })),
  ];
  const identifier = () => {
    const { words } = random.commandIn(calls);
    return words.slice(0, random.pick([1, 1, 2, 2, 3])).join(' ') + random.pick(['', '', '', ':*']);
  };
  const approvals = {
    tool_approvals: [
      { kind: 'commands', commandIdentifiers: ['curl', ...random.some(22, identifier)] },
      ...(random.chance(0.5) ? [{ kind: 'write' }] : []),
    ],
    allowed_directories: random.chance(0.3) ? ['<BASE>/out'] : [],
  };
  const urls = (count) => random.some(count, () => random.make('«urlRule»'));
  const files = {
    // It refuses to create a file in a missing folder before it checks anything.
    '.vscode/a': '',
    '.claude/a': '',
    '~/.copilot/permissions-config.json': { locations: { '<ROOT>': approvals } },
    '~/.copilot/settings.json': { allowedUrls: urls(2), deniedUrls: urls(1) },
    '.github/copilot/settings.json': { permissions: { deny: ['shell(foo:*)'] } },
  };
  return { calls, files, cwd: random.start() };
}

testAgreement('copilot', roundOf, { grammar });
