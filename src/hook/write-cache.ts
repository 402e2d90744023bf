import { chmodSync, constants, copyFileSync, existsSync, unlinkSync, writeFileSync } from 'node:fs';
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

/** Gives the hook a code cache, or takes it away once the hook has gone. It works without one, so this never fails. */
export function renewHookCache({ ownFolder, program }: Pick<Snapshot, 'ownFolder' | 'program'>): void {
  quietly(() => {
    const [path, parts] = [join(ownFolder, HOOK_CACHE), join(ownFolder, HOOK_PARTS)];
    if (!existsSync(parts)) return unlinkSync(path);
    const source = openPack(parts);
    if (openCache(path, source)?.isWhole() || source.stamp !== openPack(program(HOOK_PARTS)).stamp) return;
    // Removed first, so that no link is written through.
    quietly(() => unlinkSync(path));
    // The package's own fits only the release of Node that built it.
    if (openCache(program(HOOK_CACHE), source)) copyFileSync(program(HOOK_CACHE), path, constants.COPYFILE_EXCL);
    else writeFileSync(path, newCache(program('hook-cache.cjs')), { flag: 'wx' });
    chmodSync(path, 0o600);
    giveToOwner(path);
  });
}
