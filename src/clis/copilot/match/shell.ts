import { resolve } from 'node:path';
import { unlessRefused } from '../../../basics/errors.ts';
import { parseCommandLine, type Redirect, type SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';
import type { Place } from '../../../model/place.ts';
import { absolute } from '../../../text/path.ts';
import { identifierOf, onlyReads, pathsIn } from './commands.ts';

/** What one command of a line needs leave for. */
export interface Needs {
  text: string;
  /** Absent if it only reads. */
  identifier?: string;
  /** Absolute. */
  paths: string[];
  /** It names a relative path after a `cd` to a folder that does not exist. */
  afterUnknownCd: boolean;
  urls: string[];
  /** It has a redirect that Copilot takes for a write. */
  writes: boolean;
  /** It has an expansion that Copilot refuses in any mode. */
  refused: boolean;
}

/** Shell syntax that is no command to it. */
const SYNTAX = /^(?:\[\[?|export|declare|local|readonly|typeset|unset)$/;

const isRefused = ({ expansions }: Word): boolean =>
  expansions.some(
    ({ kind, text }) => text.startsWith('`') || (kind === 'parameter' && /^\$\{(?:!|\w+(?::?=|@P))|\$\(/.test(text)),
  );

const substitutes = ({ expansions }: Word): boolean =>
  expansions.some(({ kind }) => kind === 'command' || kind === 'process');

/** `>&2` counts as a write, and `1>&2` does not. */
function isWrite({ operator, target }: Redirect, { text }: SimpleCommand): boolean {
  if (operator === '>&') return !/^[12]$/.test(target.value) || /(?<![12])>&/.test(text);
  return operator.includes('>') && target.value !== '/dev/null';
}

/** Empty for a line with no command in it, which it asks about. */
export function needsOf(line: string, { cwd, home, env, disk }: Place): Needs[] {
  const { commands, loops } = parseCommandLine(line);
  const known: Record<string, string | undefined> = { HOME: home, PWD: cwd, TMPDIR: env.TMPDIR };
  // It fills in these variables, but takes `~/x` for a file in the working folder.
  const pathOf = (word: string, folder: string): string =>
    resolve(
      folder,
      word.replace(/\$\{?(HOME|PWD|TMPDIR)\b\}?/g, (all, name) => known[name] ?? all),
    );
  let [folder, beforeSubshell, lost] = [cwd, cwd, false];
  const needs = commands.map((command, index): Needs => {
    const { text, words, assignments, redirects, within } = command;
    const program = words[0]?.text;
    if (!within.includes('subshell') && commands[index - 1]?.within.includes('subshell')) folder = beforeSubshell;
    const files = redirects
      .filter(({ operator }) => operator !== '<<' && operator !== '<<-')
      .map(({ target }) => target);
    const paths = [...(program?.includes('/') ? [program] : []), ...pathsIn(words), ...files.map(({ value }) => value)]
      .filter((word) => word !== '/dev/null')
      .map((word) => pathOf(word, folder));
    const afterUnknownCd = lost && program !== 'cd' && pathsIn(words).some((word) => /^(?!\/).*[./]/.test(word));
    const isReader = onlyReads(words) && !(lost && program === 'git');
    const target = program === 'cd' && words[1] && commands[index + 1]?.after !== '||' ? words[1].value : undefined;
    const next = target && (target.startsWith('~') ? absolute(target, folder, home) : pathOf(target, folder));
    const exists = next && unlessRefused(() => disk.stat(next));
    if (next) lost = !exists && !/^[-$]/.test(target);
    if (exists) folder = next;
    if (!within.includes('subshell')) beforeSubshell = folder;
    const values = [...words, ...assignments.map(({ value }) => value)];
    const isFree = !program || SYNTAX.test(program) || (isReader && ![...values, ...files].some(substitutes));
    const fetches = program === 'curl' || program === 'wget';
    return {
      text,
      ...(!isFree && { identifier: identifierOf(words) }),
      paths:
        index === 0 ? [...paths, ...loops.flatMap((loop) => loop.words.map(({ value }) => pathOf(value, cwd)))] : paths,
      afterUnknownCd,
      urls: fetches ? words.flatMap(({ value }) => value.match(/https?:\/\/\S+/g) ?? []) : [],
      writes: redirects.some((redirect) => isWrite(redirect, command)),
      refused: [...values, ...redirects.filter(({ literal }) => !literal).map(({ target }) => target)].some(isRefused),
    };
  });
  const hasCommand = commands.some(({ words: [name] }) => name && !SYNTAX.test(name.text));
  return hasCommand ? needs : [];
}
