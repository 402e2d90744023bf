import { expect, test } from 'vitest';
import { compareStart } from '../../../src/analysis/diff/one-cli.ts';
import { topNamesOf } from '../../../src/clis/index.ts';
import { CLIS, treeOf } from './support.ts';

// A reader that finds none of these names sees what it sees in an empty tree, so nothing else can change its answer.
test.each(CLIS)('the table has every name that $name looks for in an empty tree', (cli) => {
  const asked = [...cli.projectNames];
  const tree = {
    ...treeOf({}),
    kindOf: (path) => void asked.push(path.split('/')[0]),
    namesIn: (folder) => expect.unreachable(`it lists ${folder || 'the top'}`),
  };
  compareStart(cli, [tree, tree], '');
  expect(topNamesOf(cli.name)).toEqual(expect.arrayContaining(asked));
});
