import { isAbsolute, posix } from 'node:path';
import { remembering } from '../../basics/remembering.ts';
import type { Effects, FileUse, Run } from '../../model/effects.ts';
import type { Objection } from '../../model/hook.ts';
import { digest } from '../../text/digest.ts';
import { shortPath } from '../../text/path.ts';
import type { Scene } from './scene.ts';
import { ask, quoted } from './wording.ts';

const MAX_SCRIPT_BYTES = 256 * 1024 * 1024;

const endsIn = (path: string, script: string): boolean =>
  `/${posix.normalize(path.replaceAll('\\', '/'))}`.endsWith(`/${script}`);

/** After a link, `..` leads one way by name and another way on disk. */
const pathsOf = ({ path, word }: FileUse, run: Run | undefined): string[] =>
  word.includes('..') && !isAbsolute(word) ? (run?.folders ?? []).map((folder) => `${folder}/${word}`) : [path];

const unclear = (script: string): Objection => ask(`The hook cannot tell what this does with ${quoted(script)}.`);

/** One start of a granted script. */
interface Start {
  file: FileUse;
  script: string;
  /** The files on disk that it may be. */
  copies: string[];
}

/** Why a script may not be the file that was checked, by the time that it runs. */
function doubtAbout(
  starts: Start[],
  { runs, files }: Effects,
  isScript: (file: FileUse) => unknown,
): Objection | undefined {
  const changes = files.filter(
    ({ access, path }) => (access === 'write' || access === 'remove') && path !== '/dev/null',
  );
  const [writers, vouched] = [new Set(changes.map(({ run }) => run)), new Set(starts.map(({ file }) => file.run))];
  // A consented script counts as harmless: the user has vouched for what it does.
  const risky = [...runs.entries()].filter(([at, run]) => writers.has(at) || !(run.onlyReads || vouched.has(at)));
  for (const { file, script } of starts) {
    const run = runs[file.run];
    if (!run) continue;
    const isBeside = (other: Run): boolean => run.detached || (run.group !== undefined && run.group === other.group);
    const [, culprit] = risky.find(([at, other]) => at < file.run || (at > file.run && isBeside(other))) ?? [];
    if (culprit && culprit.text !== run.text)
      return ask(`${quoted(culprit.text)} could change ${quoted(script)} before it runs. Run the script on its own.`);
    // A shell reads a script as it goes, so output that is appended to the script is run.
    const overwrites = changes.some((change) => change.run <= file.run && (!change.certain || isScript(change)));
    if (!file.certain || !run.folders || run.steered || overwrites) return unclear(script);
    if (!starts.some((other) => other.file.run === file.run && other.copies.length > 0))
      return ask(`${quoted(file.word)} does not exist there, so it cannot be checked.`);
  }
  return undefined;
}

/**
 * A grant matches the text of a command, not a file. So a granted script passes only as a version that the user
 * consented to. `whenUnsure` also asks where that cannot be told, for a CLI that would run the script unprompted.
 */
export function scriptObjections(line: string, effects: Effects, scene: Scene, whenUnsure: boolean): Objection[] {
  const consented = scene.recordsAt().flatMap(({ scripts }) => Object.entries(scripts));
  if (consented.length === 0) return [];
  const scriptOf = ({ path, word }: FileUse): string | undefined =>
    consented.find(([script]) => endsIn(word, script) || endsIn(path, script))?.[0];
  const digestOf = remembering((path: string) => {
    const bytes = scene.disk.read(path, MAX_SCRIPT_BYTES);
    return bytes && digest(bytes);
  });
  const starts = effects.files.flatMap((file): Start | [] => {
    const script = file.access === 'run' && scriptOf(file);
    return script ? { file, script, copies: pathsOf(file, effects.runs[file.run]).filter(digestOf) } : [];
  });
  for (const { script, copies } of starts) {
    const versions = consented.flatMap(([name, all]) => (name === script ? all : []));
    const changed = copies.find((path) => !versions.includes(digestOf(path) ?? ''));
    if (changed) return [ask(`${quoted(shortPath(changed, scene))} is not a version that the user consented to.`)];
  }
  if (!whenUnsure) return [];
  const unquoted = line.replace(/['"\\]/g, '');
  const hidden = effects.unknown.length > 0 && consented.find(([script]) => unquoted.includes(script));
  const doubt = hidden ? unclear(hidden[0]) : doubtAbout(starts, effects, scriptOf);
  return doubt ? [doubt] : [];
}
