// All that writing needs, behind one import.
export { commit, isStale, removeFolders } from './commit.ts';
export { exclusively, hasLeftovers } from './exclusive.ts';
