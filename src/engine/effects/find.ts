import { type Argument, isKnown, joined, literal, type Stream } from '../programs/argument.ts';
import { useFile } from './files.ts';
import { expandGlob, hasGlob } from './glob.ts';
import { deeper, type Invocation, spend, UNSEEN } from './state.ts';

/** Words of a `find` expression that leave no file out. */
const SELECTS_ALL = /^-(?:depth|xdev|mount|m(?:ax|in)depth|print0?|delete|follow|ls|noleaf|a|and|not|o|or|prune)$/;
const MOST_NAMES = 64;

/** The command with each placeholder replaced by a name. */
export function filledIn(words: Argument[], placeholder: string, name: Argument, call: Invocation): Argument[] {
  return words.map((word) => {
    const around = word.value.split(placeholder);
    if (around.length === 1) return word;
    spend(call.scope, around.length * name.value.length);
    return word.value === placeholder ? name : joined(around.flatMap((text) => [name, literal(text)]).slice(1), '');
  });
}

interface Expression {
  /** The commands of `-exec` and its kin. */
  commands: Argument[][];
  /** The values of `-name`. */
  names: string[];
  /** It leaves some files out. */
  some: boolean;
  deletes: boolean;
  /** `-execdir` runs its command in each file's own folder. */
  moves: boolean;
}

const endsCommand = (words: Argument[], at: number): boolean =>
  words[at]?.value === ';' || (words[at]?.value === '+' && words[at - 1]?.value === '{}');

function readExpression(words: Argument[], call: Invocation): Expression {
  const found: Expression = { commands: [], names: [], some: false, deletes: false, moves: false };
  const wordAt = (at: number): string => words[at]?.value ?? '';
  for (let at = 0; at < words.length; at++) {
    const word = wordAt(at);
    if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      let stop = at + 1;
      while (stop < words.length && !endsCommand(words, stop)) stop++;
      found.commands.push(words.slice(at + 1, stop));
      found.moves ||= word.endsWith('dir');
      at = stop;
    } else if (/^-f(?:print[f0]?|ls)$/.test(word)) useFile('write', words[at + 1] ?? literal(''), call);
    else if (/^-i?(?:name|path|wholename|regex)$/.test(word)) {
      const isNegated = /^(?:!|-not)$/.test(wordAt(at - 1)) || (wordAt(at + 2) === '-prune' && wordAt(at + 3) === '-o');
      const pattern = wordAt(++at);
      if (isNegated || pattern === '*') continue;
      found.some = true;
      if (/^-i?name$/.test(word)) found.names.push(pattern);
    } else if (word === '-delete') found.deletes = true;
    else if (word === '-type') found.some ||= !/[fd]/.test(wordAt(at + 1));
    else found.some ||= /^-[a-z]/i.test(word) && !SELECTS_ALL.test(word);
  }
  return found;
}

export function find(call: Invocation): Stream {
  const { args, shell, scope, run } = call;
  const start = args.findIndex(({ value }, at) => at > 0 && !/^-(?:[HLPEXx]|O\d)$/.test(value));
  const end = args.findIndex(({ value }, at) => at >= start && /^[-(!]/.test(value));
  const roots = start < 0 ? [] : args.slice(start, end < 0 ? undefined : end);
  const { commands, names, some, deletes, moves } = readExpression(end < 0 ? [] : args.slice(end), call);

  const selected = (roots.length > 0 ? roots : [literal('.')]).slice(0, MOST_NAMES).flatMap((folder) =>
    (names.length > 0 ? names.slice(0, 16) : [undefined]).flatMap((name): Argument[] => {
      const found = { folder, name, some };
      if (!some) return [{ ...folder, found }];
      const path = joined([folder, literal(name ?? '*')], '/');
      const matches = name && hasGlob(name) ? expandGlob(path.value, shell, scope).slice(0, 8) : [];
      return [{ ...path, found }, ...matches.map(literal)];
    }),
  );
  const listed = scope.trace.effects.runs[run];
  if (listed && (deletes || !args.every(isKnown))) listed.onlyReads = false;
  if (deletes) for (const arg of selected) useFile('remove', arg, call);
  const where = moves ? { ...shell, folders: undefined } : shell;
  for (const words of commands) {
    const fillings = words.some(({ value }) => value.includes('{}')) ? selected : selected.slice(0, 1);
    for (const arg of fillings) scope.trace.start(filledIn(words, '{}', arg, call), where, deeper(scope));
  }
  return commands.length > 0 ? UNSEEN : { ...UNSEEN, names: selected };
}

export function fd(call: Invocation): Stream {
  const { usage, shell, scope } = call;
  const [pattern, folder = literal('.')] = usage.operands;
  const some = /\w/.test(pattern?.value ?? '') || usage.values.some(({ option }) => option === '-e');
  const selected = { ...(some ? joined([folder, literal('*')], '/') : folder), found: { folder, some } };
  const words = usage.rest?.args;
  if (!words) return { ...UNSEEN, names: [selected] };
  const command = words.some(({ value }) => value.includes('{}'))
    ? filledIn(words, '{}', selected, call)
    : [...words, selected];
  return scope.trace.start(command, shell, deeper(scope)).output;
}
