import { expect, test } from 'vitest';
import { parseTypedRule } from '../../../src/clis/import/typed-rule.ts';
import { ruleText } from '../../../src/engine/rules/text.ts';

const place = { cwd: '/repo', root: '/repo', home: '/home/me', disk: { list: () => [], stat: () => undefined } };

test.each([
  ['allow', 'just check *', 'shell(just check *)'],
  ['allow', 'just check:*', 'shell(just check *)'],
  ['allow', 'just check', 'shell(just check)'],
  ['allow', './gradlew test', 'shell(./gradlew test)'],
  ['allow', 'bash', 'shell(bash)'],
  ['deny', 'git push', 'shell(git push *)'],
  ['deny', 'sudo', 'shell(sudo *)'],
  ['deny', 'shell(git push)', 'shell(git push)'],
  ['allow', 'Bash(npm test:*)', 'shell(npm test *)'],
  ['deny', 'Read(.env)', 'read(**/.env)'],
  ['deny', 'read(.env)', 'read(.env)'],
  ['allow', 'Edit(/docs/**)', 'edit(docs/**)'],
  ['deny', 'Write(docs/**)', 'edit(docs/**)'],
  ['deny', 'Write(content:TODO*)', 'Write(content:TODO*)'],
  ['allow', 'WebFetch(domain:a.test)', 'fetch(a.test)'],
  ['allow', 'WebSearch', 'WebSearch'],
  ['ask', 'mcp__docs.site__search', 'mcp__docs.site__search'],
  ['ask', 'action(merge)', 'action(merge)'],
  ['ask', 'fetch', 'fetch'],
])('--%s %s is %s', (effect, text, rule) => expect(parseTypedRule(text, effect, place).map(ruleText)).toEqual([rule]));

test.each([
  ['deny', '', 'Give a command'],
  ['deny', '.env', 'read(.env) or edit(.env)'],
  ['deny', 'src/**', 'edit(src/**)'],
  ['deny', 'read .env', 'read(.env)'],
  ['deny', 'push', 'action(push)'],
  ['allow', 'https://a.test/x', 'fetch(a.test)'],
  ['allow', 'action(push)', 'Allow the command itself'],
  ['deny', 'action(psuh)', 'Did you mean "push"?'],
  ['deny', 'Read(/home/me/.ssh/**)', 'Write Read(//home/me/.ssh/**).'],
  ['deny', 'Bash(command:acme purge *)', 'Write Bash(acme purge *).'],
  ['deny', 'Bash(helm uninstall)*', 'Write Bash(helm uninstall*).'],
  ['deny', 'Read(!.env)', 'Write it as'],
  ['allow', 'make && make install', 'one rule for each command'],
  ['allow', 'shel(make)', 'Did you mean "shell"?'],
])('--%s %j is refused, with the fix %j', (effect, text, fix) =>
  expect(() => parseTypedRule(text, effect, place)).toThrow(
    expect.objectContaining({ fix: expect.stringContaining(fix) }),
  ),
);
