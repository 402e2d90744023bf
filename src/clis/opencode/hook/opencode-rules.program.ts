// A part of the hook that is loaded only for an ask, to learn whether the CLI's own rules prompt for the call.
export { decide } from '../decide.ts';
export { read } from '../read.ts';
