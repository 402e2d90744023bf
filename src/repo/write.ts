// All that writing needs, behind one import that a dry run never makes.
export { commit, isStale } from './commit.ts';
export { exclusively, hasLeftovers } from './exclusive.ts';
