import { MAX_COMMAND_BYTES } from '../../basics/limits.ts';
import type { Effects, Surroundings } from '../../model/effects.ts';
import { asBash } from './powershell.ts';
import { start } from './start.ts';
import { OverLimit, type Shell, type Trace } from './state.ts';
import { interpret } from './walk.ts';

/** Enough for some thousands of commands. */
const MOST_WORK = 1_500_000;
const MOST_LOOKS = 10_000;

/**
 * What a command line would really do, taking every branch. It runs nothing. A caller that matches no rules against the
 * runs can spare the work of their `spellings`.
 */
export function effectsOf(line: string, surroundings: Surroundings, { withSpellings = true } = {}): Effects {
  const effects: Effects = { runs: [], files: [], searches: [], fetches: [], actions: [], unknown: [] };
  const trace: Trace = {
    effects,
    surroundings,
    withSpellings,
    written: new Map(),
    madeFolders: new Set(),
    gitSettings: new Map(),
    work: MOST_WORK,
    looks: MOST_LOOKS,
    groups: 0,
    traps: [],
    interpret,
    start,
  };
  // V8 is slow to copy an object while adding a field, so the shell and the scope start with all of theirs.
  const shell: Shell = {
    variables: new Map(),
    functions: new Map(),
    aliases: new Map(),
    folders: [surroundings.cwd],
    previous: undefined,
    stack: [],
    steered: false,
    stopsOnError: undefined,
    ended: undefined,
  };
  try {
    if (Buffer.byteLength(line) > MAX_COMMAND_BYTES) throw new OverLimit();
    const source = surroundings.shell === 'powershell' ? asBash(line) : line;
    interpret(source, shell, {
      trace,
      source,
      text: line,
      stdin: undefined,
      depth: 0,
      detached: false,
      group: undefined,
      elsewhere: undefined,
      mounts: undefined,
      guessed: undefined,
      calling: [],
    });
  } catch (error) {
    // A RangeError is a stack that the parser has run out of.
    if (!(error instanceof OverLimit || error instanceof RangeError)) throw error;
    effects.unknown.push({ kind: 'limit', text: line });
  }
  return effects;
}
