import { loadCli } from '../../src/clis/index.ts';
import { planLines } from '../../src/command-line/ui/plan-text.ts';
import { locate } from '../../src/engine/places.ts';
import { readRecord, recordBytes } from '../../src/host/record-file.ts';
import type { Disk, Snapshot } from '../../src/model/place.ts';
import { propose } from '../../src/plan/items/proposal.ts';
import type { Plan } from '../../src/plan/plan.ts';
import { emptyRecord, RECORD_FILE } from '../../src/plan/record.ts';

/** By absolute path. */
export type Files = Map<string, Buffer>;

const PLACE = { root: '/repo', commonDir: '/repo/.git', ownFolder: '/repo/.git/setup-cli', home: '/home/user' };
const PROGRAM = Buffer.from('// Stands for each part of the hook.\n');
export const RECORD_PATH: string = locate(PLACE, RECORD_FILE);

export const filesOf = (texts: Record<string, string>): Files =>
  new Map(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)]));

export function snapshotOf(files: Files): Snapshot {
  const list: Disk['list'] = (folder) => {
    const below = [...files.keys()].filter((path) => path.startsWith(`${folder}/`));
    const names = new Set(below.map((path) => path.slice(folder.length + 1).split('/')[0] ?? ''));
    return [...names].map((name) => ({ name, kind: files.has(`${folder}/${name}`) ? 'file' : 'folder' }));
  };
  const stat: Disk['stat'] = (path) =>
    files.has(path) || list(path).length > 0
      ? { kind: files.has(path) ? 'file' : 'folder', mode: 0o700, uid: 0, gid: 0 }
      : undefined;
  const read: Disk['read'] = (path) => (path.startsWith('/dist/') ? PROGRAM : files.get(path));
  const disk: Disk = { read, stat, list, realpath: (path) => path };
  return {
    ...PLACE,
    cwd: PLACE.root,
    checkout: PLACE.root,
    scope: 'repository',
    userRecord: emptyRecord(),
    env: {},
    platform: 'linux',
    uid: 0,
    disk,
    tracked: new Set(),
    gitTracks: () => false,
    linked: false,
    worktrees: [PLACE.root],
    ignored: { get: () => ({ state: 'visible' }) },
    record: files.has(RECORD_PATH) ? readRecord({ ...PLACE, env: {}, disk }) : emptyRecord(),
    node: '/bin/node',
    program: (name) => `/dist/${name}`,
  };
}

export function carriedOut(files: Files, { files: planned, record }: Plan): Files {
  const next = new Map(files);
  for (const { path, after } of [...planned, { path: RECORD_PATH, after: recordBytes(record.after) }]) {
    if (after) next.set(path, after);
    else next.delete(path);
  }
  return next;
}

/** The files after a command, with no disk and no git. */
export async function after(files: Files, names: string[], options: Parameters<typeof propose>[1]): Promise<Files> {
  const proposal = await propose(await Promise.all(names.map(loadCli)), options, snapshotOf(files));
  planLines(proposal, snapshotOf(files), (_, text) => text);
  return carriedOut(files, proposal.plan);
}
