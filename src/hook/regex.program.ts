// A part of its own, as it is large and only a search that reaches a denied file needs it.
export { matchesRegex } from '../engine/judge/regex.ts';
