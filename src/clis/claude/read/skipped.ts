import type { Skipped } from '../../../model/config.ts';
import type { ClaudeLayer } from '../layers.ts';

export const whyIgnored = ({ inert }: ClaudeLayer): Skipped | undefined =>
  inert && {
    cause: 'invalid',
    line: inert.line,
    why: `Claude Code ignores the whole file over ${inert.cause} (${inert.fix.replace(/\.$/, '')})`,
  };

const WAITING = { shared: 'a shared file', tracked: 'a file that git tracks', symlink: 'a linked file' };

/** For a file's allows and extra folders. */
export const untrusted = ({ allowsSkipped }: ClaudeLayer): Skipped | undefined =>
  allowsSkipped && {
    cause: 'untrusted',
    why: `Claude Code takes grants from ${WAITING[allowsSkipped]} only once the folder is trusted`,
  };
