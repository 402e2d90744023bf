// What a CLI starts: `node hook.cjs CLI LEVEL FOLDER [LABEL]`, with the call on stdin. OpenCode's plugin calls `respond`.
// It is small, as Node compiles it each time.
import { openProgram } from '../host/parts.ts';

export const program = openProgram<typeof import('./respond.ts')>(__filename.slice(0, -'.cjs'.length));
export const { respond } = program.exports;

if (require.main === module) program.exports.main(process.argv.slice(2));
