import type { World } from './folders.ts';
import { names } from './names.ts';

/** For each granted script, the digests that the user consented to. */
export type Consented = Record<string, string[]>;

export const isConsented = (word: string, digest: string | undefined, consented: Consented): boolean =>
  Object.entries(consented).some(([script, digests]) => names(word, script) && digests.some((one) => one === digest));

/** A relative path, then only arguments that the shell takes as they are. */
const PLAIN_CALL = /^([\w.][\w.-]*\/[\w./-]+)(?: (?:[\w ./:,@%+=-]|'[^']*'|"[^"$`\\]*")*)?$/;

/** The usual call, which needs no parser: one consented script and its arguments. */
export function isPlainCall(source: string, consented: Consented, world: World): boolean {
  const word = PLAIN_CALL.exec(source)?.[1];
  return word !== undefined && isConsented(word, world.digestOf(`${world.cwd}/${word}`), consented);
}
