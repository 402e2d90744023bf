import { expect, test } from 'vitest';
import { overlayDisk } from '../../src/engine/overlay-disk.ts';
import { snapshotOf } from '../support/memory.ts';

const disk = overlayDisk(snapshotOf({ kept: 'a', changed: 'b', gone: 'c' }).disk, [
  { path: '/repo/changed', after: Buffer.from('B') },
  { path: '/repo/gone', after: undefined },
  { path: '/repo/new/file', after: Buffer.from('D') },
]);

test.each([
  ['/repo/kept', 'a', 'file', '/repo/kept'],
  ['/repo/changed', 'B', 'file', '/repo/changed'],
  ['/repo/gone', undefined, undefined, undefined],
  ['/repo/new', undefined, 'folder', '/repo/new'],
  ['/repo/new/file', 'D', 'file', '/repo/new/file'],
])('%s', (path, ...seen) =>
  expect([disk.read(path)?.toString(), disk.stat(path)?.kind, disk.realpath(path)]).toEqual(seen),
);

test.each([
  ['/repo', ['changed', 'kept', 'new']],
  ['/repo/new', ['file']],
])('lists %s', (path, names) =>
  expect(
    disk
      .list(path)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(names),
);
