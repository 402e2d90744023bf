import { expect, test } from 'vitest';
import { judge } from '../../src/clis/claude/guard/judge.ts';

// As Node.js sees the disk on Windows: it does not know Git Bash's absolute paths.
const world = {
  cwd: 'c:/repo',
  home: 'c:/home',
  cdpath: false,
  gitBash: true,
  realFolder: (path) => (path.includes('c:/') ? path : undefined),
  digestOf: (path) => (!path.includes('c:/') ? undefined : path.includes('/vendor/') ? 'other' : 'consented'),
};

test.each([
  ['cd /c/repo/vendor && tools/ci.sh', expect.stringMatching(/vendor.* is not a version that you consented to/)],
  ['cd /tmp/x && tools/ci.sh', expect.stringMatching(/cannot tell which/)],
  ['cd /c/repo && tools/ci.sh', undefined],
  ['/c/repo/tools/ci.sh', undefined],
])('in Git Bash, %s', (line, reason) =>
  expect(judge(line, 'tools/ci.sh', { 'tools/ci.sh': ['consented'] }, world)).toEqual(reason),
);
