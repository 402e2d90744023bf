import { posix } from 'node:path';
import { MAX_COMMAND_BYTES } from '../../../basics/limits.ts';
import { parseCommandLine, type SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';
import { peelWrappers } from '../../../engine/shell/wrappers.ts';
import { type Consented, isConsented } from './consented.ts';
import { afterCd, type Folders, isKnown, pathFrom, type World } from './folders.ts';
import { meansWhatItSays, onlyReads, STEERING, writesFile } from './harmless.ts';
import { hidesScript, isInterpreter } from './hidden.ts';
import { mentions, names } from './names.ts';

interface Part {
  command: SimpleCommand;
  /** With wrappers taken off. */
  words: Word[];
  /** The words that may name the file that it runs. */
  runs: Word[];
  folders: Folders;
  plain: boolean;
}

const REPEATING = ['for', 'while', 'select', 'arithmetic'];
const DETACHED = ['background', 'coproc', 'process'];
const isIn = ({ command }: Pick<Part, 'command'>, constructs: string[]): boolean =>
  command.within.some((construct) => constructs.includes(construct));

function partsOf(commands: SimpleCommand[], world: World): Part[] {
  const parts = commands.map((command) => {
    const wrappers = peelWrappers(command.words);
    const words = wrappers.at(-1)?.words ?? command.words;
    const runs = words[0] && isInterpreter(words[0]) ? words.slice(1) : words.slice(0, 1);
    // xargs could hand a reader the option that makes it write.
    const fed = wrappers.some(({ wrapper }) => wrapper === 'xargs') && onlyReads(words);
    return { command, words, runs, plain: meansWhatItSays(command, wrappers) && !fed, isCd: words[0]?.value === 'cd' };
  });
  // A `cd` in a loop also moves the parts that are written before it.
  const wanders = parts.some((part) => part.isCd && isIn(part, REPEATING));
  let next: Folders = wanders ? undefined : [world.cwd];
  return parts.map((part) => {
    const folders = next;
    if (part.isCd) next = afterCd(folders, part.command, part.words, world);
    return { ...part, folders };
  });
}

/** Why the file that this word runs is not known to be a consented one. */
function doubtAbout(word: Word, { folders }: Part, consented: Consented, world: World): string | undefined {
  if (!folders || !isKnown(word)) return `cannot tell which ${word.value} would run.`;
  const found = folders.flatMap((folder) => {
    const path = pathFrom(folder, word, world);
    const digest = world.digestOf(path);
    return digest === undefined ? [] : { path: posix.normalize(path), digest };
  });
  if (found.length === 0) return `${word.value} does not exist there, so it cannot be checked.`;
  const stranger = found.find(({ digest }) => !isConsented(word.value, digest, consented));
  return stranger && `${stranger.path} is not a version that you consented to.`;
}

/** A consented script counts as harmless: the user has vouched for what it does. */
function isHarmless(part: Part, consented: Consented, world: World): boolean {
  if (!part.plain || part.command.redirects.some(writesFile)) return false;
  const [file] = part.runs;
  return onlyReads(part.words) || (file?.value.includes('/') === true && !doubtAbout(file, part, consented, world));
}

/** Whether a part that is written after the run can still act before it, or beside it. */
const overlaps = (run: Part, later: Part): boolean =>
  isIn(run, DETACHED) || [['pipeline'], REPEATING].some((kind) => isIn(run, kind) && isIn(later, kind));

/** Why the user should be asked about this command line, which may run `script`. Undefined if there is no reason. */
export function judge(source: string, script: string, consented: Consented, world: World): string | undefined {
  if (Buffer.byteLength(source) > MAX_COMMAND_BYTES) return 'the command is over the limit of 64 KiB.';
  const line = parseCommandLine(source);
  const unclear = `cannot tell what this command does with ${script}.`;
  if (line.failed) return mentions(source, script) ? unclear : undefined;
  const parts = partsOf(line.commands, world);
  if (hidesScript(source, line, parts, script)) return unclear;

  const runs = parts.flatMap((part, index) =>
    part.runs.filter(({ value }) => names(value, script)).map((word) => ({ part, index, word })),
  );
  if (runs.length === 0) return undefined;
  if (line.constructs.has('function') || line.loops.some(({ name }) => STEERING.test(name))) return unclear;
  const risky = [...parts.entries()].filter(([, part]) => !isHarmless(part, consented, world));
  for (const { part, index, word } of runs) {
    const culprit = risky.find(([at, other]) => at < index || (at > index && overlaps(part, other)));
    if (culprit) return `\`${culprit[1].command.text.slice(0, 200)}\` could change ${script} before it runs.`;
    // A shell reads a script as it goes, so output that is appended to the script is run.
    const overwrites = part.command.redirects
      .filter(writesFile)
      .some(({ target }) => !isKnown(target) || names(target.value, script));
    const doubt = part.plain && !overwrites ? doubtAbout(word, part, consented, world) : unclear;
    if (doubt) return doubt;
  }
  return undefined;
}
