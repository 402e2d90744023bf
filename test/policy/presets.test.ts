import { expect, test } from 'vitest';
import { matches } from '../../src/engine/rules/matches.ts';
import { grantedScripts } from '../../src/engine/scripts.ts';
import { sandboxPolicy } from '../../src/plan/items/followers.ts';
import { PRESETS } from '../../src/policy/presets.ts';
import { judged } from '../engine/judge/support.ts';

test('guardrails asks before a stash of ignored files, and not before a look at the stashes', () =>
  judged(PRESETS.guardrails.rules()).check({
    ask: ['git stash --all', 'git stash -qa -m a', 'git stash push -m a -a', 'git stash save -ua wip'],
    nothing: ['git stash list --all', 'git stash show -a', 'git stash -m fix-all', 'git stash push -u -m a'],
  }));

test('git-local asks also where the flag is joined to others', () =>
  judged(PRESETS['git-local'].rules()).check({
    ask: ['git commit -qn', 'git commit -m a -sn', 'git commit -asnm a', 'git add -vf dist'],
    nothing: ['git commit -qm no', 'git commit -mnew', 'git commit -uno -m a', 'git add -vA'],
  }));

test("with no hook, the secrets preset's spellings still tell a private key from a public one", () => {
  const native = PRESETS.secrets.rules().filter(({ unless }) => !unless);
  const anchors = { roots: ['/repo'], start: '/repo', home: '/home/me' };
  const isDenied = (name) =>
    native.some((rule) => matches(rule, { tool: 'read', input: `/home/me/.ssh/${name}` }, anchors));
  const secret = ['config', 'github', 'gitlab', 'work2', 'PROD', 'id_b', 'keys/a'];
  expect([...secret, 'id_rsa.pub', 'github.pub'].filter(isDenied)).toEqual(secret);
});

test('the sandbox hides ~/.ssh whole, and still spares .env.example', () => {
  const { rules } = sandboxPolicy([
    { id: 'preset:secrets', policy: { rules: PRESETS.secrets.rules(), directories: [] } },
  ]);
  const patterns = rules.filter(({ unless }) => !unless).map(({ pattern }) => pattern);
  expect([patterns.includes('.ssh/**'), patterns.includes('**/.env.*')]).toEqual([true, false]);
});

test('a preset names the script of each grant just as its pattern gives it', () => {
  const grants = Object.values(PRESETS).flatMap((table) => table.rules().filter(({ effect }) => effect === 'allow'));
  const shell = grants.filter(({ tool }) => tool === 'shell');
  expect(shell.map(({ script }) => script)).toEqual(
    shell.map(({ pattern }) => grantedScripts(pattern).scripts[0] ?? false),
  );
});
