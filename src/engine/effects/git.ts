import { type Argument, isKnown, joined, literal, sliced, valuesOf } from '../programs/argument.ts';
import { isIdle, withRole } from '../programs/usage.ts';
import { asShellText } from './command.ts';
import { useFile } from './files.ts';
import { aliasesOnDisk } from './git-files.ts';
import { checkoutAround, kindOf, locate } from './paths.ts';
import { deeper, type Invocation, type Result } from './state.ts';

/** The settings that the line gives, by lower-case name: with `-c`, in variables, or by an earlier `git config`. */
export function gitSettings({ usage, shell, scope }: Invocation): Map<string, string> {
  const variable = (name: string): string | undefined => shell.variables.get(name)?.[0]?.[0]?.value;
  const numbered = [...shell.variables.keys()]
    .filter((name) => name.startsWith('GIT_CONFIG_KEY_'))
    .map((name) => `${variable(name)}=${variable(name.replace('KEY', 'VALUE'))}`);
  const listed =
    variable('GIT_CONFIG_PARAMETERS')
      ?.match(/(?:'[^']*'=?)+/g)
      ?.map((pair) => pair.replaceAll("'", '')) ?? [];
  const given = usage.values.flatMap(({ role, arg, option }) => {
    if (role !== 'setting') return [];
    return option === '--config-env' ? arg.value.replace(/[^=]*$/, (name) => variable(name) ?? '') : arg.value;
  });
  const pairs = [...numbered, ...listed, ...given].map((pair): [string, string] => {
    const [name = '', ...value] = pair.split('=');
    return [name.toLowerCase(), value.join('=')];
  });
  return new Map([...scope.trace.gitSettings, ...pairs]);
}

/** Settings and variables whose value git runs. */
const RUN_SETTING =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass)|sequence\.editor|diff\.external|pager\..*)$/;
const RUN_VARIABLES = ['GIT_SSH_COMMAND', 'GIT_PAGER', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR', 'GIT_EXTERNAL_DIFF'];

/** `HEAD:a/b` is a path from the top of the checkout, and `HEAD:./b` one from here. */
function readObject(typed: Argument, call: Invocation): void {
  const { usage, scope } = call;
  const arg = typed.holds?.storedAs ? joined([literal('HEAD'), typed.holds.storedAs], ':') : typed;
  const colon = /^(?::\d:|[^:]*:(?:[^:]*,[^:]*:)?)/.exec(
    arg.value.replace(/\{[^{}]*\}/g, (text) => '_'.repeat(text.length)),
  )?.[0].length;
  if (colon === undefined) {
    const isPath = usage.operands.indexOf(arg) >= (usage.dashes ?? Number.POSITIVE_INFINITY);
    if (usage.marks.has('patch') && !usage.marks.has('names')) useFile('read', arg, call, { maybe: !isPath });
    return;
  }
  if (usage.command[1] === 'cat-file' && usage.marks.has('names')) return;
  const path =
    isKnown(arg) || /[$`]/.test(arg.value.slice(colon)) ? sliced(arg, colon) : literal(arg.value.slice(colon));
  const top = /^\.\.?\//.test(path.value) ? undefined : checkoutAround(call.shell, scope);

  if (/^[!^(]/.test(path.value)) return;
  useFile('read', top ? joined([literal(top), path], '/') : path, call);
}

function overwrite(pathspec: Argument, call: Invocation, maybe = false): void {
  const isFile = locate(pathspec, call.shell, call.scope).every(({ path }) => kindOf(path, call.scope) === 'file');
  useFile('write', pathspec, call, { recursive: !isFile, maybe });
}

function runAlias(call: Invocation, settings: Map<string, string>): Result | undefined {
  const { args, usage, shell, scope } = call;
  const [name] = usage.operands;
  const key = `alias.${name?.value.toLowerCase()}`;
  if (!name || usage.command.length > 1 || scope.calling.includes(key)) return undefined;
  const alias = settings.get(key) ?? aliasesOnDisk(shell, scope).get(key);
  if (alias === undefined) return undefined;
  const at = args.indexOf(name);
  const rest = asShellText(args.slice(at + 1));
  // The folder options are spent, but the settings still count.
  const options = asShellText(withRole(usage, 'setting').flatMap((setting) => [literal('-c'), setting]));
  const line = alias.startsWith('!') ? `${alias.slice(1)} ${rest}` : `git ${options} ${alias} ${rest}`;
  const variables = new Map(shell.variables).set('@', [args.slice(at + 1)]);
  return scope.trace.interpret(line, { ...shell, variables }, { ...deeper(scope), calling: [...scope.calling, key] });
}

/** What the row of a git command cannot say. It gives the result of an alias. */
export function git(call: Invocation): Result | undefined {
  const { usage, shell, scope } = call;
  const { command, operands, marks } = usage;
  const settings = gitSettings(call);
  if (!scope.calling.includes('git settings')) {
    const lines = [
      ...[...settings].flatMap(([name, value]) => (RUN_SETTING.test(name) ? value : [])),
      ...RUN_VARIABLES.flatMap((name) => shell.variables.get(name)?.[0]?.[0]?.value ?? []),
    ];
    const inner = { ...deeper(scope), stdin: undefined, calling: [...scope.calling, 'git settings'] };
    for (const line of lines) scope.trace.interpret(line, shell, inner);
  }
  const fed = command[1] === 'cat-file' && !marks.has('names') ? (scope.stdin?.text.match(/.+/g) ?? []) : [];
  for (const arg of [...withRole(usage, 'object'), ...fed.map(literal)].slice(0, 2000)) readObject(arg, call);
  if (command[1] === 'config') {
    const [name, value] = valuesOf(operands).filter((word, at) => at > 0 || word !== 'set');
    if (name && value !== undefined && scope.trace.gitSettings.size < 100)
      scope.trace.gitSettings.set(name.toLowerCase(), value);
  }
  if (!isIdle(usage) && !(marks.has('staged') && !marks.has('worktree'))) {
    if (command[1] === 'rm')
      for (const arg of operands) useFile('remove', arg, call, { recursive: marks.has('recursive'), moved: true });
    if (command[1] === 'restore') for (const arg of operands) overwrite(arg, call);
    if (command[1] === 'checkout' && !marks.has('branch')) {
      for (const arg of operands.slice(usage.dashes ?? (operands.length > 1 ? 1 : 0))) {
        overwrite(arg, call, usage.dashes === undefined);
      }
    }
  }
  return runAlias(call, settings);
}
