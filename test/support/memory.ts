import { posix } from 'node:path';
import { emptyRecord } from '../../src/plan/record.ts';
import { LOCAL } from './repo.ts';

/** A repository at /repo that exists only in memory. `recorded` lists our rules in the local file, as permissions. */
export function snapshotOf(files, { recorded = {}, record = {}, tracked = [], ...more } = {}) {
  const texts = new Map(
    Object.entries(files).map(([file, content]) => [
      posix.resolve('/repo', file),
      Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 2)),
    ]),
  );
  const list = (folder) => {
    const below = [...texts.keys()].filter((path) => path.startsWith(`${folder}/`));
    const names = new Set(below.map((path) => path.slice(folder.length + 1).split('/')[0]));
    return [...names].map((name) => ({ name, kind: texts.has(`${folder}/${name}`) ? 'file' : 'folder' }));
  };
  const stat = (path) => {
    const kind = texts.has(path) ? 'file' : list(path).length > 0 && 'folder';
    return kind ? { kind, mode: 0o644, uid: 1, gid: 1 } : undefined;
  };
  const entries = Object.entries(recorded).flatMap(([key, values]) =>
    values.map((value) => ({
      cli: 'claude',
      file: LOCAL,
      kind: 'element',
      path: ['permissions', key],
      value,
      items: ['policy:p.yml'],
    })),
  );
  const trackedFiles = new Set(tracked.map((file) => posix.resolve('/repo', file)));
  return {
    ...{ cwd: '/repo', checkout: '/repo', root: '/repo', commonDir: '/repo/.git', worktrees: ['/repo'], linked: false },
    ...{ home: '/home/me', env: {}, platform: 'linux', uid: 1, node: '/usr/bin/node', ignored: new Map() },
    ...{ scope: 'repository', ownFolder: '/repo/.git/setup-cli', userRecord: emptyRecord() },
    disk: { read: (path) => texts.get(path), stat, list, realpath: (path) => stat(path) && path },
    tracked: trackedFiles,
    gitTracks: (file) => trackedFiles.has(file),
    record: { ...emptyRecord(), entries, ...record },
    ...more,
  };
}
