import { describe, expect, test, vi } from 'vitest';
import { prove, versionOf } from '../../src/verify/prove.ts';
import { PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

describe.each(PINS)('$id', ({ cli, proof, version, folder, PATH }) => {
  test('starts, and is the pinned version', async () => {
    vi.stubEnv('PATH', PATH);
    expect(await versionOf(proof), `Delete ${folder}, and let npm run its install script.`).toBe(version);
  });

  test('every fact holds', async () => {
    vi.stubEnv('PATH', PATH);
    const results = await prove(cli, proof, { program: PROGRAM });
    expect(results.filter(({ expected, observed }) => expected !== observed)).toEqual([]);
  });
});
