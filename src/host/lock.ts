import { rmdirSync, unlinkSync } from 'node:fs';
import { errorCode, Refusal } from '../basics/errors.ts';
import { failure, quietly } from '../basics/failure.ts';
import { isAlive, locksIn, makeLock } from './lock-file.ts';
import { makeFolder } from './owner.ts';

export { locksIn };

const WAIT_MS = 10_000;

/**
 * Each run makes a lock that names it, and goes ahead only if it then sees no other live one. Unlike one shared lock
 * file, a dead run's lock can be removed with no race. `recover` runs before that.
 */
export async function withLock<T>(folder: string, recover: () => Promise<void>, action: () => Promise<T>): Promise<T> {
  const folders = [folder];
  const removeIfEmpty = (): void => {
    for (const path of folders) quietly(() => rmdirSync(path));
  };
  for (const deadline = Date.now() + WAIT_MS; ; ) {
    let made: Awaited<ReturnType<typeof makeLock>>;
    try {
      folders.push(...makeFolder(folder));
      made = await makeLock(folder);
    } catch (error) {
      removeIfEmpty();
      // Another run has just removed the empty folder.
      if (errorCode(error) === 'ENOENT' && Date.now() < deadline) continue;
      throw failure(`cannot write in ${folder}`, error);
    }
    const [mine, release] = made;
    try {
      const locks = locksIn(folder);
      const others = locks.filter(({ path }) => path !== mine.path);
      const alive = await Promise.all(others.map((lock) => isAlive(lock, mine)));
      const holder = others[alive.indexOf(true)];
      if (!holder && others.length < locks.length) {
        if (others.length > 0) await recover();
        for (const { path } of others) quietly(() => unlinkSync(path));
        return await action();
      }
      if (holder && Date.now() > deadline) {
        const fix = 'Wait for it to end, then try again.';
        throw new Refusal(`another run (process ${holder.pid}) holds ${holder.path}.`, fix);
      }
    } finally {
      release();
      removeIfEmpty();
    }
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
  }
}
