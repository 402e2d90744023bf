import { join } from 'node:path';
import type { Snapshot } from '../model/place.ts';
import { digest } from '../text/digest.ts';
import type { ScriptPlan } from './plan.ts';

const MAX_SCRIPT_BYTES = 256 * 1024 * 1024;

/** Every copy of a script, in any worktree, whose digest has no consent. */
export function planScript(script: string, { worktrees, disk, record }: Snapshot): ScriptPlan {
  const copies = worktrees.flatMap((top) => {
    const path = join(top, script);
    const real = disk.realpath(path);
    // A granted program may be a large binary.
    const bytes = real !== undefined && disk.stat(real)?.kind === 'file' && disk.read(path, MAX_SCRIPT_BYTES);
    return bytes ? { path, digest: digest(bytes) } : [];
  });
  const consented = Object.hasOwn(record.scripts, script) ? record.scripts[script] : [];
  return { script, exists: copies.length > 0, fresh: copies.filter((copy) => !consented?.includes(copy.digest)) };
}
