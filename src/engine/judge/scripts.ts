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

/**
 * A grant matches the text of a command, not a file. So a granted script passes only as a version that the user
 * consented to. `whenUnsure` also asks where that cannot be told, for a CLI that would run the script unprompted.
 */
export function scriptObjections(line: string, effects: Effects, scene: Scene, whenUnsure: boolean): Objection[] {
  const consented = scene.recordsAt().flatMap(({ scripts }) => Object.entries(scripts));
  if (consented.length === 0) return [];
  const { runs, files, unknown } = effects;
  const scriptOf = ({ path, word }: FileUse): string | undefined =>
    consented.find(([script]) => endsIn(word, script) || endsIn(path, script))?.[0];
  const started = files.filter((file) => file.access === 'run' && scriptOf(file) !== undefined);

  const digestOf = remembering((path: string) => {
    const bytes = scene.disk.read(path, MAX_SCRIPT_BYTES);
    return bytes && digest(bytes);
  });

  const copiesOf = (file: FileUse): string[] => pathsOf(file, runs[file.run]).filter(digestOf);
  for (const file of started) {
    const versions = consented.flatMap(([script, all]) => (script === scriptOf(file) ? all : []));
    const changed = copiesOf(file).find((path) => !versions.includes(digestOf(path) ?? ''));
    if (changed) return [ask(`${quoted(shortPath(changed, scene))} is not a version that the user consented to.`)];
  }
  if (!whenUnsure) return [];

  const unclear = (script = ''): Objection[] => [ask(`The hook cannot tell what this does with ${quoted(script)}.`)];
  const bare = line.replace(/['"\\]/g, '');
  const [named] = (unknown.length > 0 && consented.find(([script]) => bare.includes(script))) || [];
  if (named) return unclear(named);

  const changes = files.filter(
    ({ access, path }) => (access === 'write' || access === 'remove') && path !== '/dev/null',
  );
  const [writers, vouched] = [new Set(changes.map(({ run }) => run)), new Set(started.map(({ run }) => run))];
  // A consented script counts as harmless: the user has vouched for what it does.
  const risky = [...runs.entries()].filter(([at, run]) => writers.has(at) || !(run.onlyReads || vouched.has(at)));
  for (const file of started) {
    const [run, script = ''] = [runs[file.run], scriptOf(file)];
    if (!run) continue;
    const isBeside = (other: Run): boolean => run.detached || (run.group !== undefined && run.group === other.group);
    const [, culprit] = risky.find(([at, other]) => at < file.run || (at > file.run && isBeside(other))) ?? [];
    if (culprit && culprit.text !== run.text) {
      return [ask(`${quoted(culprit.text)} could change ${quoted(script)} before it runs. Run the script on its own.`)];
    }
    // A shell reads a script as it goes, so output that is appended to the script is run.
    const overwrites = changes.some((change) => change.run <= file.run && (!change.certain || scriptOf(change)));
    if (!file.certain || !run.folders || run.steered || overwrites) return unclear(script);
    if (!started.some((other) => other.run === file.run && copiesOf(other).length > 0)) {
      return [ask(`${quoted(file.word)} does not exist there, so it cannot be checked.`)];
    }
  }
  return [];
}
