import type { Skipped } from '../../../model/config.ts';
import type { Layer } from '../layers.ts';

export const whyIgnored = ({ inert }: Layer): Skipped | undefined =>
  inert && {
    cause: 'invalid',
    line: inert.line,
    why: `Claude Code ignores the whole file over ${inert.cause} (${inert.fix.replace(/\.$/, '')})`,
  };

const WAITING = { shared: 'a shared file', tracked: 'a file that git tracks', symlink: 'a linked file' };

/** For a file's allows and extra folders. */
export const untrusted = ({ allowsSkipped }: Layer): Skipped | undefined =>
  allowsSkipped && {
    cause: 'untrusted',
    why: `Claude Code takes grants from ${WAITING[allowsSkipped]} only once the folder is trusted`,
  };
