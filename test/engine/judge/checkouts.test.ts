import { expect, test, vi } from 'vitest';
import { checkoutFinder } from '../../../src/engine/judge/checkouts.ts';
import { snapshotOf } from '../../support/memory.ts';

test('the checkout of a very deep path is found without a look at folders that no disk can hold', () => {
  const { disk } = snapshotOf({ '.git/HEAD': '' });
  const stat = vi.fn(disk.stat);
  const found = checkoutFinder({ disk: { ...disk, stat } })(`/repo${'/abc'.repeat(3000)}`);
  expect(found.map(({ top }) => top)).toEqual(['/repo']);
  expect(stat.mock.calls.length).toBeLessThan(1100);
});
