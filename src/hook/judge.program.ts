// The hook's main part, which the loader or OpenCode's plugin starts.
export { respond } from './respond.ts';
