import { errorCode, Refusal } from './errors.ts';

const DENIED = ['permission denied', 'Check its owner and mode, and those of its folder.'] as const;
const CAUSES: Record<string, readonly [cause: string, fix: string]> = {
  ENOSPC: ['no space left on the disk', 'Free some space, then run the command again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space, then run the command again.'],
  EFBIG: ['the file size limit was reached', 'Raise the limit (ulimit -f), then run the command again.'],
  EROFS: ['the file system is read-only', 'Mount it for writing, then run the command again.'],
  ELOOP: ['its symlinks form a loop', 'Remove the link.'],
  EACCES: DENIED,
  EPERM: DENIED,
};

/** A system error in the user's words. */
export function failure(what: string, error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const code = errorCode(error) ?? '';
  const known = CAUSES[code];
  return known
    ? new Refusal(`${what}: ${known[0]} (${code}).`, known[1])
    : new Refusal(`${what}: ${(error as Error).message}`);
}

/** For clean-up that may fail with no harm done. */
export function quietly(action: () => void): void {
  try {
    action();
  } catch {}
}
