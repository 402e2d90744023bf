import { expect, test } from 'vitest';
import { HELPERS, makeRepo } from '../support/repo.ts';

const CLIS = 'gemini qwen opencode';

test('three CLIs are applied, pass doctor and are undone to the byte', () => {
  const repo = makeRepo();
  repo.write('../home/.gemini/trustedFolders.json', { [repo.root]: 'TRUST_FOLDER' });
  repo.write('.gemini/settings.json', '// mine\r\n{\r\n\t"ui": {}\r\n}');
  repo.write('.qwen/settings.json', '\uFEFF{"permissions": {"deny": ["Bash(x)"]}}');
  repo.write('.opencode/opencode.jsonc', '{\n  "permission": { "bash": { "git push *": "deny", }, },\n}\n');
  const before = repo.tree();
  expect(repo.run(`${CLIS} --preset guardrails --preset secrets --preset git-local --yes`).status).toBe(0);
  expect(repo.findings()).toEqual([]);
  expect(repo.run(`${CLIS} --undo --yes`).status).toBe(0);
  expect(repo.tree()).toEqual(before);
});

test.each(CLIS.split(' '))('%s takes no script grant', (name) => {
  const { status, text } = makeRepo(HELPERS).run(`${name} --allowlist --yes`);
  expect([status, /script/.test(text)]).toEqual([2, true]);
});
