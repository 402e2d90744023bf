import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LOCAL, makeRepo, RECORD } from '../support/repo.ts';

// Each folder holds what a release wrote. Never regenerate one: every later release must still undo it.
test.each(['record-v1'])('%s is undone to the byte', (folder) => {
  const fixture = (name) => readFileSync(`fixtures/${folder}/${name}.json`, 'utf8');
  const repo = makeRepo();
  repo.write(LOCAL, fixture('applied'));
  repo.write(RECORD, fixture('record'));
  repo.write('.git/info/exclude', `/${LOCAL}\n`);
  for (const args of ['claude --undo --yes', 'claude --prune --undo --yes']) expect(repo.run(args).status).toBe(0);
  expect([repo.read(LOCAL), repo.read('.git/info/exclude'), repo.exists(RECORD)]).toEqual([
    fixture('original'),
    '',
    false,
  ]);
});
