// The guard's second file. Loading the shell parser costs a third of Node's own start, so plain calls do without it.
export { judge } from './judge.ts';
