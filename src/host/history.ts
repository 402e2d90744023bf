import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Tally } from '../analysis/learn/tally.ts';
import { errorCode, unlessRefused } from '../basics/errors.ts';
import { type HistoryReader, type PastSession, settle } from '../clis/common/history.ts';
import type { History, PastCall } from '../model/history.ts';
import type { Snapshot } from '../model/place.ts';
import { list, stat } from './disk.ts';
import { visitLines } from './history-lines.ts';

/** By the name of the CLI. */
type Readers = Record<string, HistoryReader>;

/** An outcome follows its call closely, so older calls need not wait for one. */
const MOST_WAITING = 500;

/** Takes the records of one session, as JSON text. */
function openSession(cli: string, { marks, answers, read }: HistoryReader, folder: string, tally: Tally) {
  let waiting = new Map<string, PastCall>();
  let earlier = new Map<string, PastCall>();
  let lastId = '';
  const age = (): void => {
    for (const call of earlier.values()) tally.add(cli, call);
    [earlier, waiting] = [waiting, new Map()];
  };
  const session: PastSession = {
    folder,
    add(id, call) {
      lastId = id;
      earlier.delete(id);
      if (session.promptsOff && call.outcome === 'ran') call.outcome = 'unprompted';
      if (waiting.set(id, call).size > MOST_WAITING) age();
    },
    find: (id) => waiting.get(id) ?? earlier.get(id),
  };
  return {
    /** `rough` may have any characters in place of those that are not ASCII. */
    take(rough: string, exact: () => string): void {
      try {
        const ids = answers ? Array.from(rough.matchAll(answers), ([, id = '']) => id) : [];
        const isWanted = (ids.length === 0 || ids.some(session.find)) && marks.test(rough);
        if (isWanted) read(JSON.parse(ids.length > 0 ? rough : exact().trim()), session);
        else if (!(rough.startsWith('{') && rough.trimEnd().endsWith('}')) && rough.trim()) JSON.parse(exact().trim());
      } catch {
        tally.damaged++;
        // It may have said that the user declined.
        if (rough.includes(`"${lastId}"`)) settle(session, lastId, 'refused');
      }
    },
    close(): void {
      age();
      age();
    },
  };
}

const filesUnder = (folder: string): string[] =>
  list(folder).flatMap(({ name, kind }) => {
    const path = join(folder, name);
    return kind === 'folder' ? filesUnder(path) : kind === 'file' && name.endsWith('.jsonl') ? path : [];
  });

/** Several CLIs name a project's folder so: `-home-me-app` for `/home/me/app`. */
const slugOf = (path: string): string => path.replace(/[^a-z\d]/gi, '-');

/** By the folders that its first records name. One that names none is read. */
function mayBeOurs(path: string, start: string, tally: Tally): boolean {
  const folders = new Set(Array.from(start.matchAll(/"cwd": ?"((?:[^"\\\n]|\\[\\/])*)"/g), ([, text]) => text ?? ''));
  return (
    folders.size === 0 ||
    [...folders].some((folder) => tally.mayHold(folder.replace(/\\(.)/g, '$1'))) ||
    tally.checkouts.some((top) => slugOf(path).includes(slugOf(top)))
  );
}

function readFiles(readers: Readers, snapshot: Snapshot, tally: Tally, progress: (share: number) => void): void {
  const files = Object.entries(readers)
    .flatMap(([cli, reader]) =>
      (reader.folders?.(snapshot) ?? [])
        .filter(({ project }) => !project || tally.mayHold(project))
        .flatMap(({ path, project }) => filesUnder(path).map((file) => ({ cli, reader, file, project }))),
    )
    .map((entry) => {
      const { size = 0, mtimeMs = 0 } = statSync(entry.file, { throwIfNoEntry: false }) ?? {};
      return { ...entry, size, mtimeMs };
    })
    .sort((a, b) => a.mtimeMs - b.mtimeMs);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  for (const { cli, reader, file, project, size } of files) {
    const session = openSession(cli, reader, project ?? '', tally);
    let read = 0;
    try {
      visitLines(file, {
        wants: (start) => project !== undefined || mayBeOurs(file, start, tally),
        line: (bytes) => session.take(bytes.toString('latin1'), () => bytes.toString()),
        progress(count) {
          read += count;
          progress((done + read) / total);
        },
      });
    } catch (error) {
      if (!errorCode(error)) throw error;
      tally.unread.push(`${file} was skipped, as it cannot be read (${errorCode(error)}).`);
    }
    session.close();
    done += size;
  }
}

/** The little of `node:sqlite` that is used. Node 20 has neither the module nor its types. */
interface Sqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: boolean },
  ) => { prepare(query: string): { iterate(): Iterable<{ directory: string; data: string }> }; close(): void };
}

function readDatabases(readers: Readers, snapshot: Snapshot, tally: Tally): void {
  for (const [cli, reader] of Object.entries(readers)) {
    const { path, query } = reader.database?.(snapshot) ?? {};
    if (!path || !query || !unlessRefused(() => stat(path))) continue;
    // Node would print that the module is experimental.
    process.removeAllListeners('warning');
    const sqlite = process.getBuiltinModule('node:sqlite') as Sqlite | undefined;
    if (!sqlite) {
      tally.unread.push(`The history of ${cli} was skipped: reading it needs node:sqlite, in Node.js 22.13 or later.`);
      continue;
    }
    try {
      const database = new sqlite.DatabaseSync(path, { readOnly: true });
      for (const { directory, data } of database.prepare(query).iterate()) {
        if (!tally.mayHold(directory)) continue;
        const session = openSession(cli, reader, directory, tally);
        session.take(data, () => data);
        session.close();
      }
      database.close();
    } catch (error) {
      tally.unread.push(`The history of ${cli} was skipped: ${path}: ${(error as Error).message}.`);
    }
  }
}

/** The calls that any CLI's agent made in this repository. `progress` gets the share that has been read. */
export function readHistory(
  readers: Readers,
  snapshot: Snapshot,
  progress: (share: number) => void = () => {},
): History {
  const tally = new Tally(snapshot);
  const readAll = (): void => {
    readFiles(readers, snapshot, tally, progress);
    readDatabases(readers, snapshot, tally);
  };
  readAll();
  const { damaged, unread } = tally;
  const said = [...unread];
  if (tally.removed.size > 0) {
    tally.turnTo([...tally.removed]);
    readAll();
  }
  return { ...tally.history(), damaged, unread: said };
}
