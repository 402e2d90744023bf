import { HOOK_PARTS } from '../clis/common/hook-files.ts';

/** The launcher makes it a global. */
declare const turnOffCompiler: typeof import('../launcher.ts').turnOffCompiler;

const MANY_RULES_BYTES = 32 * 1024;

/**
 * Hundreds of rules wake V8's optimising compiler, and the run is over before it pays for itself: at 2,000 it takes 40%
 * of the CPU time.
 */
export function tuneFor(file: Buffer | undefined, path: string): void {
  if (!file || file.length < MANY_RULES_BYTES || path.endsWith(HOOK_PARTS)) return;
  turnOffCompiler('optimising');
}
