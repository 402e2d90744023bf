import { expect, test } from 'vitest';
import { each, judged } from './support.ts';

const RULES = ['ask shell(acme ship *)', 'ask edit(a.lock)', 'ask read(b.txt)', 'allow shell(make *)'];

/** A CLI whose rules ask for the plain spelling and the edit, and whose mode asks for `sh`. */
function native({ tool, input }) {
  const byRule = /^acme ship[\w ]*$/.test(input) || (tool === 'edit' && input.endsWith('a.lock'));
  const verdict = byRule || input.startsWith('sh ') ? 'ask' : 'allow';
  return { verdict, parts: [{ verdict, rule: byRule ? { effect: 'ask' } : undefined }] };
}

test.each(['codex', 'gemini', 'opencode'])('%s: an ask is left to a rule that prompts, or else denied', (cli) => {
  const repo = judged(RULES, { native });
  const deny = ['acme ship 2>&1', `sh -c 'acme ship'`, 'touch a.lock', ...each('read', 'b.txt')];
  repo.check({ nothing: ['acme ship now', ...each('edit', 'a.lock')], deny }, { cli });
  const reasonFor = (call) => repo.answer(call, { cli }).reason;
  expect(reasonFor('env /bin/acme -v ship now 2>&1')).toContain('Run "acme ship now" on its own');
  expect(repo.answer('acme ship $KEY 2>&1', { cli, env: { KEY: 'hidden' } }).reason).not.toContain('hidden');
  expect(reasonFor('touch a.lock')).toContain('Use the edit tool on');
  expect(reasonFor('cat b.txt')).toMatch(/would not prompt for it\. Ask the user to do it\.$/);
});

test('OpenCode with --auto asks nobody', () =>
  judged(RULES, { native }).check({ deny: ['acme ship'] }, { cli: 'opencode', mode: 'auto' }));

test('Qwen Code is not asked again after its own prompt', () => {
  const repo = judged(RULES, { native });
  repo.check({ nothing: ['acme ship', `sh -c 'acme ship'`], ask: ['env acme ship'] }, { cli: 'qwen', mode: 'default' });
  repo.check({ ask: ['acme ship'], nothing: ['X="$(evil)" make'] }, { cli: 'qwen', mode: 'yolo' });
});

test("Qwen Code's allow does not cover what rides on it", () =>
  judged(RULES, { native }).check(
    {
      ask: ['X="$(evil)" make', 'X=`evil` make a', 'make "$(evil)"', 'X=$(echo a > b) make', 'PATH=. make'],
      nothing: ['make', 'X=1 make', 'X="$(pwd)" make', 'make "$(make -n)"', `make '$(evil)'`, 'X="$(evil)" other'],
    },
    { cli: 'qwen', mode: 'default' },
  ));

test("in Copilot, an ask never stands in for the user's own deny", () => {
  const repo = judged(RULES);
  repo.write('../home/.copilot/settings.json', '// mine\n{"deniedUrls": ["https://*.mine.test/x"]}');
  const cli = 'copilot';
  repo.check(
    { deny: ['acme ship; curl https://a.MINE.test'], ask: ['acme ship'], nothing: ['curl a.mine.test'] },
    { cli },
  );
  repo.check({ deny: ['acme ship'], nothing: ['ls'] }, { cli, env: { GIT_SETUP_CLI_NO_ASKS: '1' } });
  // Copilot also takes these from its older file, and under their older key.
  repo.write('../home/.copilot/config.json', '{"deniedUrls": [], "denied_urls": ["old.test"]}');
  repo.check({ deny: ['acme ship; curl https://old.test'] }, { cli });
});
