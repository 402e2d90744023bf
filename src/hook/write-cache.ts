import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { quietly } from '../basics/failure.ts';
import { partFile } from '../clis/common/hook-files.ts';
import { locate } from '../engine/places.ts';
import { giveToOwner } from '../host/owner.ts';
import type { Snapshot } from '../model/place.ts';
import { cachedCode, cachePath, packCache } from './code-cache.ts';

export function newCache(maker: string): Buffer {
  const options = { env: { ...process.env, NODE_OPTIONS: '' }, maxBuffer: Infinity };
  return process.getBuiltinModule('node:child_process').execFileSync(process.execPath, [maker], options);
}

/** After an apply, gives each of these CLIs' hooks a code cache. A hook works without one, so this never fails. */
export function writeHookCaches(
  clis: string[],
  snapshot: Pick<Snapshot, 'root' | 'commonDir' | 'ownFolder' | 'home' | 'program'>,
): void {
  let cache: Buffer | undefined;
  for (const cli of clis) {
    const copy = locate(snapshot, partFile(cli, 'judge'));
    quietly(() => {
      const source = readFileSync(copy, 'utf8');
      if (cachedCode(copy, source) || source !== readFileSync(snapshot.program('judge'), 'utf8')) return;
      // The package's own fits only the release of Node that built it.
      const shipped = cachedCode(snapshot.program('judge'), source);
      cache ??= shipped ? packCache(source, shipped) : newCache(snapshot.program('hook-cache'));
      // Removed first, so that no link is written through. A cache that is cut short is passed over.
      rmSync(cachePath(copy), { force: true });
      writeFileSync(cachePath(copy), cache, { flag: 'wx', mode: 0o600 });
      giveToOwner(cachePath(copy));
    });
  }
}
