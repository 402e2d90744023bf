import { chmodSync, constants, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietly } from '../basics/failure.ts';
import { HOOK_CACHE, HOOK_PARTS } from '../clis/common/hook-files.ts';
import { giveToOwner } from '../host/owner.ts';
import { openPack } from '../host/pack.ts';
import { openCache } from '../host/parts.ts';
import type { Snapshot } from '../model/place.ts';

export function newCache(maker: string): Buffer {
  const options = { env: { ...process.env, NODE_OPTIONS: '' }, maxBuffer: Infinity };
  return process.getBuiltinModule('node:child_process').execFileSync(process.execPath, [maker], options);
}

/** After an apply, gives the hook a code cache. It works without one, so this never fails. */
export function writeHookCache({ ownFolder, program }: Pick<Snapshot, 'ownFolder' | 'program'>): void {
  quietly(() => {
    const source = openPack(join(ownFolder, HOOK_PARTS));
    const path = join(ownFolder, HOOK_CACHE);
    if (openCache(path, source)?.isWhole() || source.stamp !== openPack(program(HOOK_PARTS)).stamp) return;
    // Removed first, so that no link is written through.
    rmSync(path, { force: true });
    // The package's own fits only the release of Node that built it.
    if (openCache(program(HOOK_CACHE), source)) copyFileSync(program(HOOK_CACHE), path, constants.COPYFILE_EXCL);
    else writeFileSync(path, newCache(program('hook-cache.cjs')), { flag: 'wx' });
    chmodSync(path, 0o600);
    giveToOwner(path);
  });
}
