import { type Argument, isKnown, literal, sliced, unknown, valuesOf } from '../programs/argument.ts';
import { foldersAt, kindOf } from './paths.ts';
import {
  deeper,
  type Invocation,
  leaving,
  type Possible,
  type Result,
  type Shell,
  spend,
  withVariable,
} from './state.ts';

function moved(shell: Shell, folders: Shell['folders']): Shell {
  const variables = new Map(shell.variables);
  variables.delete('PWD');
  return { ...shell, variables, folders, previous: shell.folders };
}

function cd({ usage, shell, scope }: Invocation): Result {
  const { home, env } = scope.trace.surroundings;
  const [target = shell.variables.get('HOME')?.[0]?.[0] ?? literal(home)] = usage.operands;
  const searchesPath = (env?.CDPATH || shell.variables.has('CDPATH')) && !/^\.{0,2}(?:\/|$)/.test(target.value);
  const previous = shell.previous?.length ? shell.previous : undefined;
  const folders = target.value === '-' ? previous : searchesPath ? undefined : foldersAt(target, shell, scope);
  const ok = moved(shell, folders);
  const { files } = scope.trace.effects;
  spend(scope, files.length);
  const isRemoved = (folder: string): boolean =>
    files.some(({ access, path }) => access === 'remove' && folder.startsWith(path));
  const isThere = (folder: string): boolean =>
    scope.trace.madeFolders.has(folder) || (kindOf(folder, scope) === 'folder' && !isRemoved(folder));
  const isSure = usage.operands.length < 2 && folders?.every(isThere);
  return { ...leaving(ok), failed: isSure ? { ...shell, ended: true } : shell };
}

function pushd(call: Invocation): Result {
  const [target] = call.usage.operands;
  if (!target || /^\+\d/.test(target.value)) return leaving(moved(call.shell, undefined));
  const result = cd(call);
  return { ...result, ok: { ...result.ok, stack: [...call.shell.stack.slice(-16), call.shell.folders] } };
}

/** NAME=value words, as `env` and a quoted `export` take them. */
export function withAssignments(shell: Shell, words: Argument[]): Shell {
  return words.reduce((before, word) => {
    const name = /^\w+(?==)/.exec(word.value)?.[0];
    return name ? withVariable(before, name, [sliced(word, name.length + 1)]) : before;
  }, shell);
}

function declare({ usage, shell }: Invocation): Result {
  // The parser has taken the plain ones for assignments, arrays among them.
  const fresh = usage.operands.filter(
    ({ value }) => !((shell.variables.get(value.split('=')[0] ?? '')?.[0]?.length ?? 1) > 1),
  );
  const next = withAssignments(shell, fresh);
  const isOpen =
    usage.operands.some(({ unknownFrom }) => unknownFrom === 0) ||
    usage.unknownOptions.some(({ value }) => value.includes('n'));
  return leaving(isOpen ? { ...next, steered: true } : next);
}

function read({ usage, shell, scope: { stdin } }: Invocation): Result {
  const names = valuesOf(usage.operands).filter((name) => /^[a-z_]\w*$/i.test(name));
  const lines = stdin?.complete ? stdin.text.split('\n').filter(Boolean) : [];
  const next = names.reduce((before, name, at) => {
    const field = (line: string): string =>
      line
        .trim()
        .split(/\s+/)
        .slice(at, at < names.length - 1 ? at + 1 : undefined)
        .join(' ');
    const possible: Possible = stdin?.names?.map((arg) => [arg]) ?? lines.map((line) => [literal(field(line))]);
    return withVariable(
      before,
      name,
      ...(possible.length > 0 ? possible.slice(0, 99) : [[{ ...unknown(`$${name}`), holds: stdin }]]),
    );
  }, shell);
  return leaving(next);
}

function set({ args, usage, shell }: Invocation): Result {
  const options = valuesOf(args).join(' ');
  const stopsOnError = /\s\+[a-z]*e|\+o errexit/.test(options)
    ? false
    : /\s-[a-z]*e|-o errexit/.test(options) || shell.stopsOnError;
  const isPositional = usage.dashes !== undefined || !/^[-+]/.test(args[1]?.value ?? '-');
  return leaving({
    ...(isPositional ? withVariable(shell, '@', usage.operands.slice(usage.dashes)) : shell),
    stopsOnError,
  });
}

function shift({ usage, shell }: Invocation): Result {
  const count = Number(usage.operands[0]?.value ?? 1);
  const possible = shell.variables.get('@')?.map((words) => (count >= 0 ? words?.slice(count) : [unknown('$@')]));
  return leaving(possible ? withVariable(shell, '@', ...possible) : shell);
}

function alias({ usage, shell }: Invocation): Result {
  const pairs = valuesOf(usage.operands).flatMap((word): [string, string][] => {
    const equals = word.indexOf('=');
    return equals > 0 ? [[word.slice(0, equals), word.slice(equals + 1)]] : [];
  });
  return leaving({ ...shell, aliases: new Map([...[...shell.aliases].slice(-100), ...pairs]) });
}

function trap({ usage, shell, scope }: Invocation): Result {
  const [line, signal] = usage.operands;
  if (line && signal && line.value !== '-')
    scope.trace.traps.push({ line: line.value, shell, scope: { ...deeper(scope), detached: true } });
  return leaving(shell);
}

const unset = ({ usage, shell }: Invocation): Result =>
  leaving(usage.operands.filter(isKnown).reduce((before, { value }) => withVariable(before, value, []), shell));

/** The builtins that change the shell itself. */
export const BUILTINS = new Map<string, (call: Invocation) => Result>([
  ['cd', cd],
  ['pushd', pushd],
  ['popd', ({ shell }) => leaving({ ...moved(shell, shell.stack.at(-1)), stack: shell.stack.slice(0, -1) })],
  ['exit', ({ shell }) => leaving({ ...shell, ended: true })],
  ['set', set],
  ['shift', shift],
  ['alias', alias],
  ['trap', trap],
  ['unset', unset],
  ...['export', 'declare', 'typeset', 'local', 'readonly'].map((name) => [name, declare] as const),
  ...['read', 'mapfile', 'readarray'].map((name) => [name, read] as const),
]);
