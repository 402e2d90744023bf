import { errorCode, Refusal } from '../basics/errors.ts';
import { MAX_FILE_BYTES } from '../basics/limits.ts';
import { startGit } from './git.ts';

export interface Blobs {
  /** Reads many in one process. What it does not get is left to `read`. */
  load(ids: string[]): void;
  /** `path` is for messages. */
  read(id: string, path: string): Buffer;
}

const MAX_BATCH_BYTES = 16 * MAX_FILE_BYTES;

/** Blobs as git stores them, so that no filter or text conversion runs. */
export function blobsOf(cwd: string): Blobs {
  const known = new Map<string, Buffer>();

  function fetch(ids: string[], maxBuffer: number): Error | undefined {
    const { stdout, error } = startGit(cwd, ['cat-file', '--batch'], { input: `${ids.join('\n')}\n`, maxBuffer });
    for (let at = 0, end = stdout?.indexOf('\n') ?? -1; end >= 0; end = stdout.indexOf('\n', at)) {
      const [id = '', type, size = -1] = stdout.toString('latin1', at, end).split(' ');
      at = end + 1 + Number(size) + 1;
      if (type === 'blob' && at <= stdout.length) known.set(id, stdout.subarray(end + 1, at - 1));
    }
    return error;
  }

  return {
    load(ids) {
      const wanted = [...new Set(ids)].filter((id) => !known.has(id));
      if (wanted.length > 0) fetch(wanted, MAX_BATCH_BYTES);
    },
    read(id, path) {
      const error = known.has(id) ? undefined : fetch([id], MAX_FILE_BYTES + 100);
      const bytes = known.get(id);
      if (bytes && bytes.length <= MAX_FILE_BYTES) return bytes;
      throw bytes || errorCode(error) === 'ENOBUFS'
        ? new Refusal(`${path} is over the limit of 2 MiB a file.`, 'Make it smaller.')
        : new Refusal(`git does not have the content of ${path}.`, 'Clone without --filter, as we fetch nothing.');
    },
  };
}
