export { shadowFinder } from './rule-index.ts';
