import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietly } from '../basics/failure.ts';
import { digest } from '../text/digest.ts';

/**
 * Whether another copy of the hook has asked about this very call, which its payload tells by session and millisecond.
 * The first to ask leaves a note in the temporary folder. Working out which copies the CLI has loaded would fail open.
 */
export function wasAsked(payload: string, copy: string): boolean {
  if (!JSON.parse(payload).timestamp) return false;
  const note = join(process.getBuiltinModule('node:os').tmpdir(), `git-setup-cli-asked-${digest(payload).slice(-32)}`);
  quietly(() => writeFileSync(note, copy, { flag: 'wx', mode: 0o600 }));
  const found = lstatSync(note, { throwIfNoEntry: false });
  return (
    found?.isFile() === true && found.uid === (process.getuid?.() ?? found.uid) && readFileSync(note, 'utf8') !== copy
  );
}
