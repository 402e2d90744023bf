import { once } from 'node:events';
import { closeSync, lstatSync, openSync, readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '../basics/errors.ts';
import { quietly } from '../basics/failure.ts';
import { list } from './disk.ts';
import { giveToOwner } from './owner.ts';

/** No write takes this long, so an older lock names a reused process id or another machine's dead run. */
const STALE_MS = 60_000;
/** A lock dated further ahead than this was made before the clock was set back. */
const AHEAD_MS = 5_000;

/** Named `<pid>@<kernel>+<pid namespace>+<random>.lock`. */
export interface Lock {
  path: string;
  pid: number;
  kernel: string;
  namespace: string;
}

export const locksIn = (folder: string): Lock[] =>
  list(folder).flatMap(({ name }) => {
    const [, pid, kernel, namespace = ''] = /^(\d+)@([^+]*)(?:\+(\d*)\+\w*)?\.lock$/.exec(name) ?? [];
    return kernel === undefined ? [] : { path: join(folder, name), pid: Number(pid), kernel, namespace };
  });

/** Containers may share a host name and a process id, so on Linux neither tells two runs apart. */
function whereWeRun(): Pick<Lock, 'kernel' | 'namespace'> {
  try {
    const kernel = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return { kernel, namespace: String(statSync('/proc/self/ns/pid').ino) };
  } catch {
    return { kernel: encodeURIComponent(hostname()), namespace: '' };
  }
}

/** A socket's address holds about 100 bytes, so it goes by way of its open folder. */
const addressOf = (folder: number, path: string): string => `/proc/self/fd/${folder}/${basename(path)}`;

/**
 * On Linux a lock is a listening socket: the kernel closes it when its run dies, and any container can see that.
 * Where there can be no socket it is an empty file. Gives the lock, and the function that removes it.
 */
export async function makeLock(folder: string): Promise<[Lock, () => void]> {
  const { kernel, namespace } = whereWeRun();
  const path = join(folder, `${process.pid}@${kernel}+${namespace}+${Math.random().toString(36).slice(2, 10)}.lock`);
  const descriptor = namespace ? openSync(folder, 'r') : undefined;
  const server = createServer((caller) => caller.destroy()).unref();
  const remove = (): void => {
    quietly(() => unlinkSync(path));
    server.close();
    if (descriptor !== undefined) closeSync(descriptor);
  };
  try {
    if (descriptor !== undefined) await once(server.listen(addressOf(descriptor, path)), 'listening').catch(() => {});
    if (!server.listening) writeFileSync(path, '');
    giveToOwner(path);
  } catch (error) {
    remove();
    throw error;
  }
  return [{ path, pid: process.pid, kernel, namespace }, remove];
}

/** Throws ECONNREFUSED if nobody listens. The kernel answers for a run that is busy. */
async function knock(path: string): Promise<void> {
  const folder = openSync(dirname(path), 'r');
  const socket = connect(addressOf(folder, path));
  await once(socket, 'connect').finally(() => {
    socket.destroy();
    closeSync(folder);
  });
}

/** Whether the run that made `lock` may still be going. Its age goes by the disk's clock, which dated `mine`. */
export async function isAlive(lock: Lock, mine: Lock): Promise<boolean> {
  const [theirs, ours] = [lock, mine].map(({ path }) => lstatSync(path, { throwIfNoEntry: false }));
  // Another run took ours for dead in the instant before it listened, and has gone ahead.
  if (!ours) return true;
  if (!theirs) return false;
  const age = ours.mtimeMs - theirs.mtimeMs;
  const isRecent = age < STALE_MS && age > -AHEAD_MS;
  if (lock.kernel !== mine.kernel) return isRecent;
  try {
    if (theirs.isSocket()) await knock(lock.path);
    else if (lock.namespace === mine.namespace) process.kill(lock.pid, 0);
    return theirs.isSocket() || isRecent;
  } catch (error) {
    return isRecent && errorCode(error) !== 'ECONNREFUSED' && errorCode(error) !== 'ESRCH';
  }
}
