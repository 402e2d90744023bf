import { loadCli } from '../../src/clis/index.ts';
import { planLines } from '../../src/command-line/ui/plan-text.ts';
import { locate } from '../../src/engine/places.ts';
import { readRecord, recordBytes } from '../../src/host/record-file.ts';
import type { Disk, Snapshot } from '../../src/model/place.ts';
import { propose } from '../../src/plan/items/proposal.ts';
import { emptyRecord, RECORD_FILE } from '../../src/plan/record.ts';

/** By absolute path. */
export type Files = Map<string, Buffer>;

const PLACE = { root: '/repo', commonDir: '/repo/.git', ownFolder: '/repo/.git/setup-cli', home: '/home/user' };
export const RECORD_PATH: string = locate(PLACE, RECORD_FILE);

export function snapshotOf(files: Files): Snapshot {
  const disk: Disk = {
    read: (path) => files.get(path),
    stat: (path) => (files.has(path) ? { kind: 'file', mode: 0o600, uid: 0, gid: 0 } : undefined),
    list: () => [],
    realpath: (path) => path,
  };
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
    linked: false,
    worktrees: [PLACE.root],
    ignored: { get: () => ({ state: 'visible' }) } as unknown as Snapshot['ignored'],
    record: files.has(RECORD_PATH) ? readRecord({ ...PLACE, env: {}, disk }) : emptyRecord(),
    node: '/bin/node',
    program: (name) => `/dist/${name}.cjs`,
  };
}

/** The files after a command, with no disk and no git. */
export async function after(files: Files, names: string[], options: Parameters<typeof propose>[1]): Promise<Files> {
  const proposal = await propose(await Promise.all(names.map(loadCli)), options, snapshotOf(files));
  planLines(proposal, snapshotOf(files), (_, text) => text);
  const next = new Map(files);
  for (const { path, after } of [
    ...proposal.plan.files,
    { path: RECORD_PATH, after: recordBytes(proposal.plan.record.after) },
  ]) {
    if (after) next.set(path, after);
    else next.delete(path);
  }
  return next;
}
