import { HOOK_PARTS } from '../clis/common/hook-files.ts';
import { loadCrypto } from '../text/digest.ts';

/** Loads code once the git processes have started, in time that would be spent waiting for them. */
export const whileGitRuns = <T>(load: () => T | Promise<T>): Promise<T> =>
  new Promise((started) => process.nextTick(started)).then(load);

/** The launcher makes it a global. */
declare const turnOffCompiler: typeof import('../launcher.ts').turnOffCompiler;

const MANY_RULES_BYTES = 32 * 1024;

/**
 * Hundreds of rules wake V8's optimising compiler, and the run is over before it pays for itself: at 2,000 it takes 40%
 * of the CPU time. After a flag changes, Node's own modules load without their code cache, so crypto is loaded first.
 */
export function tuneFor(file: Buffer | undefined, path: string): void {
  if (!file || file.length < MANY_RULES_BYTES || path.endsWith(HOOK_PARTS)) return;
  loadCrypto();
  turnOffCompiler('optimising');
}
