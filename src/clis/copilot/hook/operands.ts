import { basename, join, parse, resolve, sep } from 'node:path';
import ignore from 'ignore';
import type { Word } from '../../../engine/shell/word.ts';
import { programName } from '../../../engine/shell/wrappers.ts';
import type { Run } from './commands.ts';
import { fetchAnswers } from './hosts.ts';
import { pathAnswers } from './paths.ts';
import { type Answer, ask, hasRules } from './rules.ts';
import { searchAnswers } from './search.ts';
import type { World } from './world.ts';

/** Every operand of these is a file that they read. For other programs, a word counts if the file exists. */
const READERS = /^(?:cat|tac|nl|head|tail|less|more|bat|xxd|od|hexdump|strings|base64|sort|uniq|cut|diff|source|\.)$/;
/** These never open the files that they name. */
const NAMERS = /^(?:echo|printf|ls|test|\[\[?|stat|touch|mkdir|rm|cd)$/;
const WRITERS = /^(?:rm|rmdir|unlink|shred|mv|tee|touch|truncate|mkdir|chmod|chown)$/;
const COPIERS = /^(?:cp|mv|ln|install|rsync)$/;
const MAX_FOLDERS = 64;
const WRITING_REDIRECT = /^(?:>>?|>\||&>>?|<>|>&)$/;

/** What a glob would give, with the glob itself, which may be one that a rule names. */
function expandGlob(path: string, { disk }: World): string[] {
  const { root } = parse(path);
  const step = (folders: string[], name: string): string[] =>
    folders.flatMap((folder) => {
      if (!/[*?[]/.test(name)) return join(folder, name);
      const glob = ignore().add(`/${name}`);
      const names = disk.list(folder).map((entry) => entry.name);
      const shown = names.filter((entry) => (name.startsWith('.') || !entry.startsWith('.')) && !/^\.+$/.test(entry));
      return shown.filter((entry) => glob.ignores(entry)).map((entry) => join(folder, entry));
    });
  return [path, ...path.slice(root.length).split(sep).reduce(step, [root])];
}

/** The paths that a word, or the value of `--option=value`, may name from any of these folders. */
function pathsOf({ value, isGlob }: Word, folders: string[], world: World): string[] {
  const names = new Set([value, value.replace(/^(?:[\w-]+=@?|@)/, '')]);
  // The disk rejects these outright, so they name no file.
  const possible = [...names].filter((name) => name && !name.includes('\0') && Buffer.byteLength(name) < 1024);
  return possible.flatMap((name) => {
    if (name.split('/').some((part) => Buffer.byteLength(part) > 255)) return [];
    const spelled = name
      .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => world.home)
      .replace(/^\$\{?PWD\}?(?=\/|$)/, '.');
    const paths = folders.map((folder) => resolve(folder, spelled));
    return isGlob ? paths.flatMap((path) => expandGlob(path, world)) : paths;
  });
}

function answersFor({ layers, redirects }: Run, folders: string[], world: World): Answer[] {
  const [program, ...args] = layers.at(-1) ?? [];
  const name = programName(program?.value ?? '');
  const hasFlag = (flag: RegExp): boolean => args.some(({ value }) => flag.test(value));
  const operands = args.filter(({ value }) => !value.startsWith('-'));
  const paths = (words: Word[]): string[] => words.flatMap((word) => pathsOf(word, folders, world));
  const redirected = (kind: RegExp): Word[] =>
    redirects
      .filter(({ operator, target }) => kind.test(operator) && !(operator === '>&' && /^(\d+|-)$/.test(target.value)))
      .map(({ target }) => target);

  const inPlace = /^(sed|perl)$/.test(name) && hasFlag(/^(-[a-zA-Z]*i|--in-place)/);
  const written = paths([
    ...redirected(WRITING_REDIRECT),
    ...(WRITERS.test(name) || inPlace ? operands : operands.filter(({ value }) => name === 'dd' && /^of=/.test(value))),
  ]);
  const sources = operands.slice(0, -1).map(({ value }) => basename(value));
  const copies = paths(COPIERS.test(name) ? operands.slice(-1) : []).flatMap((target) =>
    world.disk.stat(target)?.kind === 'folder' ? sources.map((source) => join(target, source)) : target,
  );
  const removed = paths(name === 'rm' ? operands : name === 'mv' ? operands.slice(0, -1) : []);
  const answers = [
    ...[...written, ...copies].flatMap((path) => pathAnswers('edit', path, world)),
    ...removed.flatMap((path) => pathAnswers('edit', path, world, true)),
    ...(/^(curl|wget)$/.test(name)
      ? args.flatMap(({ value }) => fetchAnswers(value.replace(/^--url=/, ''), world.rules))
      : []),
  ];
  if (!hasRules(world.rules, 'read')) return answers;

  const read = paths([...redirected(/^<>?$/), ...(READERS.test(name) ? operands : [])]);
  const named = paths(NAMERS.test(name) ? [] : args).filter((path) => world.disk.stat(path));
  const recursive = /^[ef]?grep$/.test(name) && hasFlag(/^(-[a-zA-Z]*[rR]|--(dereference-)?recursive)/);
  const searched = !recursive ? [] : operands.length > 1 ? named : [...named, ...folders];
  return [
    ...answers,
    ...[...new Set([...read, ...named])].flatMap((path) => pathAnswers('read', path, world)),
    ...searched.flatMap((folder) => searchAnswers(folder, { ignoredToo: true }, world)),
  ];
}

/** Applies the path and host rules to the files and URLs that commands name. */
export function operandAnswers(runs: Run[], cwd: string, world: World): Answer[] {
  // A `cd` may fail or end with its subshell, so the folders before it stay possible.
  let folders = [cwd];
  return runs.flatMap((run) => {
    if (folders.length > MAX_FOLDERS) return ask('cannot tell which folder this command runs in.');
    const answers = answersFor(run, folders, world);
    const [program, ...args] = run.layers.at(-1) ?? [];
    if (program?.value === 'cd' || program?.value === 'pushd') {
      const target = args.at(-1);
      const reached = target
        ? pathsOf(target, [...new Set([folders.at(-1) ?? cwd, cwd])].reverse(), world)
        : [world.home];
      folders = [...folders.filter((folder) => !reached.includes(folder)), ...new Set(reached)];
    }
    return answers;
  });
}
