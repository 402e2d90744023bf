import { mkdirSync, readFileSync, rmdirSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode, Refusal } from '../basics/errors.ts';
import { failure, quietly } from '../basics/failure.ts';
import { list } from './disk.ts';

const WAIT_MS = 10_000;
/** No write takes this long, so an older lock names a reused process id or another machine's dead run. */
const STALE_MS = 60_000;

const thisHost = (): string => encodeURIComponent(hostname());

function isAlive(path: string, pid: number, host: string): boolean {
  try {
    if (Date.now() - statSync(path).mtimeMs > STALE_MS) return false;
    if (host !== thisHost()) return true;
    process.kill(pid, 0);
    // In a container with no init, a killed process stays a zombie.
    return process.platform !== 'linux' || !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

export const locksIn = (folder: string): { path: string; pid: number; host: string }[] =>
  list(folder).flatMap(({ name }) => {
    const [, pid, host] = /^(\d+)@(.*)\.lock$/.exec(name) ?? [];
    return host === undefined ? [] : { path: join(folder, name), pid: Number(pid), host };
  });

/**
 * Each run makes a lock file that names it, and goes ahead only if it then sees no other live one. Unlike one shared
 * lock file, a dead run's file can be removed with no race. `recover` runs before that.
 */
export async function withLock<T>(folder: string, recover: () => Promise<void>, action: () => Promise<T>): Promise<T> {
  const mine = join(folder, `${process.pid}@${thisHost()}.lock`);
  const release = (): void => {
    quietly(() => unlinkSync(mine));
    quietly(() => rmdirSync(folder));
  };
  for (const deadline = Date.now() + WAIT_MS; ; ) {
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(mine, '');
    } catch (error) {
      release();
      // Another run has just removed the empty folder.
      if (errorCode(error) === 'ENOENT' && Date.now() < deadline) continue;
      throw failure(`cannot write in ${folder}`, error);
    }
    const others = locksIn(folder).filter(({ path }) => path !== mine);
    const holder = others.find(({ path, pid, host }) => isAlive(path, pid, host));
    try {
      if (!holder) {
        if (others.length > 0) await recover();
        for (const { path } of others) quietly(() => unlinkSync(path));
        return await action();
      }
    } finally {
      release();
    }
    if (Date.now() > deadline) {
      throw new Refusal(
        `another run (process ${holder.pid}) holds ${holder.path}.`,
        'Wait for it to end, then try again.',
      );
    }
    await new Promise((resolve) => setTimeout(resolve, 5 + Math.random() * 40));
  }
}
