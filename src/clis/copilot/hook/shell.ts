import { posix } from 'node:path';
import { MAX_COMMAND_BYTES } from '../../../basics/limits.ts';
import { parseCommandLine } from '../../../engine/shell/parse.ts';
import type { Word } from '../../../engine/shell/word.ts';
import { programName } from '../../../engine/shell/wrappers.ts';
import { matchesWildcard } from '../../../text/wildcard.ts';
import { type Run, runsOf } from './commands.ts';
import { operandAnswers } from './operands.ts';
import { type Answer, ask, hits, type Rules } from './rules.ts';
import type { World } from './world.ts';

/** A command as typed, and without its quotes, wrappers and the folder of its program. */
function spellings({ text, layers }: Run): string[] {
  const plain = layers.flatMap(([program, ...args]) => {
    if (!program) return [];
    const path = posix.normalize(program.value);
    const bare = programName(path).replace(/\.(exe|cmd)$/i, '');
    // On macOS and Windows, `Git` starts git.
    const names = [program.value, path, bare, bare.toLowerCase()];
    if (path.includes('/')) names.push(`./${path}`);
    return names.map((name) => [name, ...args.map(({ value }) => value)].join(' '));
  });
  return [...new Set([text, ...plain])];
}

function unquoted(pattern: string): string {
  const [command] = parseCommandLine(pattern).commands;
  const isPlain = command && command.assignments.length + command.redirects.length === 0;
  return isPlain ? command.words.map(({ value }) => value).join(' ') : pattern;
}

/** A final ` *` also stands for no arguments. */
function fits(pattern: string, texts: string[]): boolean {
  const forms = /["'\\]/.test(pattern) ? [pattern, unquoted(pattern)] : [pattern];
  return forms.some((form) => texts.some((text) => matchesWildcard(form, form.endsWith(' *') ? `${text} ` : text)));
}

/** The text before the first part that the shell fills in. Undefined if there is none. */
function knownStart(words: Word[]): string | undefined {
  const values = words.map(({ value }, index) => (index === 0 ? programName(value) : value));
  for (const [index, { expansions, isGlob }] of words.entries()) {
    const value = values[index] ?? '';
    if (expansions.length === 0 && !(isGlob && index === 0)) continue;
    const open = value.search(/[$`*?[{(})]/);
    if (open >= 0)
      return [...values.slice(0, index), /[})`]/.test(value.charAt(open)) ? '' : value.slice(0, open)].join(' ');
  }
  return undefined;
}

function commandAnswers(run: Run, rules: Rules): Answer[] {
  const texts = spellings(run);
  const answers = hits(rules, 'shell', (patterns) => patterns.find((pattern) => fits(pattern, texts)));
  const start = knownStart(run.layers.at(-1) ?? []);
  if (start === undefined) return answers;
  const couldFit = (pattern: string): boolean => pattern.startsWith(start) && pattern[start.length] !== '*';
  const doubts = hits(rules, 'shell', (patterns) => patterns.find(couldFit));
  return [...answers, ...doubts.map(({ reason }) => ask(`the shell fills in part of the command, so maybe ${reason}`))];
}

export function shellAnswers(source: string, cwd: string, world: World): Answer[] {
  const blanket = hits(world.rules, 'shell', (patterns) => patterns.find((pattern) => pattern === '*'));
  if (Buffer.byteLength(source) > MAX_COMMAND_BYTES) return [...blanket, ask('the command is over 64 KiB.')];
  const { runs, unread } = runsOf(source);
  return [
    ...blanket,
    ...runs.flatMap((run) => commandAnswers(run, world.rules)),
    ...operandAnswers(runs, cwd, world),
    ...(unread ? [ask('cannot tell what this command runs.')] : []),
  ];
}
