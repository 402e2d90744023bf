import { type Argument, isKnown, joined, literal, type Stream, unknown, valuesOf } from '../programs/argument.ts';
import { withRole } from '../programs/usage.ts';
import { quoted } from './command.ts';
import { contentOf, useFile } from './files.ts';
import { expandGlob, hasGlob } from './glob.ts';
import { concatenated, deeper, type Invocation, NOTHING, spend, UNSEEN } from './state.ts';

/** Words of a `find` expression that leave no file out. */
const SELECTS_ALL = /^-(?:type|depth|xdev|mount|m(?:ax|in)depth|print0?|delete|follow|ls|noleaf|a|and)$/;
const MOST_NAMES = 64;

/** The command with each placeholder replaced by a name. */
function filledIn(words: Argument[], placeholder: string, name: Argument, call: Invocation): Argument[] {
  return words.map((word) => {
    const around = word.value.split(placeholder);
    if (around.length === 1) return word;
    spend(call.scope, around.length * name.value.length);
    return word.value === placeholder ? name : joined(around.flatMap((text) => [name, literal(text)]).slice(1), '');
  });
}

export function find(call: Invocation): Stream {
  const { args, shell, scope, run } = call;
  const start = args.findIndex(({ value }, at) => at > 0 && !/^-(?:[HLPEXx]|O\d)$/.test(value));
  const end = args.findIndex(({ value }, at) => at >= start && /^[-(!]/.test(value));
  const roots = start < 0 ? [] : args.slice(start, end < 0 ? undefined : end);
  const commands: Argument[][] = [];
  const names: string[] = [];
  let [some, deletes, moves] = [false, false, false];
  for (let at = end; end >= 0 && at < args.length; at++) {
    const { value } = args[at] as Argument;
    const next = args[at + 1] ?? literal('');
    if (/^-(?:exec|ok)(?:dir)?$/.test(value)) {
      let stop = at + 1;
      while (
        stop < args.length &&
        !(args[stop]?.value === ';' || (args[stop]?.value === '+' && args[stop - 1]?.value === '{}'))
      )
        stop++;
      commands.push(args.slice(at + 1, stop));
      moves ||= value.endsWith('dir');
      at = stop;
    } else if (/^-f(?:print[f0]?|ls)$/.test(value)) useFile('write', next, call);
    else if (/^-i?(?:name|path|wholename|regex)$/.test(value)) {
      const isNegated =
        /^(?:!|-not)$/.test(args[at - 1]?.value ?? '') ||
        (args[at + 2]?.value === '-prune' && args[at + 3]?.value === '-o');
      if (!isNegated && /^-i?name$/.test(value) && next.value !== '*') names.push(next.value);
      some ||= !isNegated && next.value !== '*';
      at++;
    } else if (value === '-delete') deletes = true;
    else if (/^-[a-z]/i.test(value) && !SELECTS_ALL.test(value) && !/^-(?:not|o|or|prune)$/.test(value)) some = true;
  }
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

function itemsOf(input: Stream | undefined, byLine: boolean): Argument[] {
  if (input?.names) return input.names;
  if (!input?.complete) return [{ ...unknown('$(input)'), holds: input }];
  const items = byLine ? input.text.split(/[\n\0]/) : (input.text.match(/(?:'[^']*'|"[^"]*"|[^\s\0])+/g) ?? []);
  return items.filter(Boolean).map((item) => literal(item.replace(/'([^']*)'|"([^"]*)"/g, '$1$2')));
}

function inputOf({ usage, shell, scope }: Invocation): Stream | undefined {
  const [file] = withRole(usage, 'read');
  return file ? contentOf(file, shell, scope) : scope.stdin;
}

export function xargs(call: Invocation): Stream {
  const { usage, shell, scope } = call;
  const words = usage.rest?.args.length ? usage.rest.args : [literal('echo')];
  const replaces = call.args
    .slice(0, call.args.length - words.length)
    .some(({ value }) => /^(?:-i|--replace)$/.test(value));
  const placeholder = withRole(usage, 'placeholder')[0]?.value || (replaces ? '{}' : undefined);
  const byLine = placeholder !== undefined || call.args.some(({ value }) => /^(?:-0|--null|-d.*)$/.test(value));
  const items = itemsOf(inputOf(call), byLine);
  const commands = placeholder ? items.map((item) => filledIn(words, placeholder, item, call)) : [[...words, ...items]];
  const inner = { ...deeper(scope), stdin: undefined };
  return commands.map((command) => scope.trace.start(command, shell, inner).output).reduce(concatenated, NOTHING);
}

export function parallel(call: Invocation): Stream {
  const { usage, shell, scope } = call;
  const words = usage.rest?.args ?? [];
  const mark = words.findIndex(({ value }) => /^::::?\+?$/.test(value));
  const line = valuesOf(mark < 0 ? words : words.slice(0, mark)).join(' ');
  const items =
    mark < 0 ? itemsOf(inputOf(call), true) : words.slice(mark + 1).filter(({ value }) => !value.startsWith(':::'));
  const placeholder = withRole(usage, 'placeholder')[0]?.value || '{}';
  for (const item of items) {
    const around = (line.includes(placeholder) ? line : `${line} ${placeholder}`).split(placeholder);
    spend(scope, around.length * item.value.length);
    scope.trace.interpret(line ? around.join(quoted([item])) : item.value, shell, {
      ...deeper(scope),
      stdin: undefined,
    });
  }
  return UNSEEN;
}
