import { posix } from 'node:path';
import { faults } from '../../src/clis/claude/audit/faults.ts';
import { audit } from '../../src/clis/claude/audit/index.ts';
import { emptyRecord } from '../../src/plan/record.ts';
import { LOCAL } from '../support/repo.ts';

export const SHARED = '.claude/settings.json';
export const USER = '/home/me/.claude/settings.json';
export const MANAGED = '/etc/claude-code/managed-settings.json';

/** Made up, and put together here so that no scanner takes it for a leak. */
export const SECRET = ['hun', 'ter2'].join('');

export const rules = (permissions) => ({ permissions });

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
  return {
    ...{ cwd: '/repo', checkout: '/repo', root: '/repo', commonDir: '/repo/.git', worktrees: ['/repo'], linked: false },
    ...{ home: '/home/me', env: {}, platform: 'linux', uid: 1, ignored: new Map() },
    disk: { read: (path) => texts.get(path), stat, list, realpath: (path) => stat(path) && path },
    tracked: new Set(tracked.map((file) => posix.resolve('/repo', file))),
    record: { ...emptyRecord(), entries, ...record },
    ...more,
  };
}

export async function findingsOf(files, options) {
  const snapshot = snapshotOf(files, options);
  return [...faults(snapshot), ...(await audit(snapshot))];
}

export const codesOf = async (files, options) => (await findingsOf(files, options)).map(({ code }) => code).sort();
