import { expect, test } from 'vitest';
import { LOCAL, makeRepo } from '../support/repo.ts';

test.skipIf(process.platform === 'win32')('--sandbox binds the denies that were there, and takes none away', () => {
  const repo = makeRepo();
  repo.run('claude --preset secrets --yes');
  expect(repo.run('claude --sandbox --yes')).toMatchObject({
    status: 0,
    text: expect.not.stringContaining('No longer'),
  });
  expect(repo.json(LOCAL).permissions.deny).toEqual(expect.arrayContaining(['Read(//**/.env)', 'Read(**/.env)']));
});
