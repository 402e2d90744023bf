import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { NotAttempted } from '../basics/errors.ts';
import { didYouMean } from '../text/suggest.ts';
import { APPLY, CLIS_OR_ALL, COMMANDS, type Definition, type Flag, SHELLS, withValue } from './definitions.ts';
import { print } from './ui/output.ts';

/** `literal` counts the operands after `--`, if there is one. */
// biome-ignore lint/suspicious/noExplicitAny: commander gives untyped options, and each command declares its own type
type Action = (operands: string[], options: any, literal?: number) => Promise<number>;

function oneOf<T extends string>(what: string, value: string | undefined, choices: readonly T[]): T {
  const choice = choices.find((known) => known === value);
  if (choice) return choice;
  throw new NotAttempted(
    `unknown ${what} "${value}".${didYouMean(value ?? '', choices)}`,
    `Name one of: ${choices.join(', ')}.`,
  );
}

/** Each command's code is loaded only when it runs. */
const ACTIONS: Record<'' | (typeof COMMANDS)[number]['name'], Action> = {
  '': async (clis, options) => {
    const [first] = clis;
    if (first === undefined && Object.keys(options).length === 0)
      return (await import('./commands/wizard.ts')).wizard();
    const commands: string[] = COMMANDS.map(({ name }) => name);
    if (first && commands.includes(first))
      throw new NotAttempted(`an option stands before "${first}".`, 'Put it after.');
    const meant = first && !CLIS_OR_ALL.includes(first) && didYouMean(first, commands);
    if (meant) throw new NotAttempted(`unknown command "${first}".${meant}`, 'See `git setup-cli -h`.');
    return (await import('./commands/apply.ts')).apply(clis, options);
  },
  sync: async (_, options) => (await import('./commands/sync.ts')).sync(options),
  doctor: async ([cli], options) => (await import('./commands/doctor.ts')).doctor(cli, options),
  explain: async (...question) => (await import('./commands/explain.ts')).explain(...question),
  list: async ([cli], options) => (await import('./commands/list.ts')).list(cli, options),
  diff: async (revisions, options) => (await import('./commands/diff.ts')).diff(revisions, options),
  verify: async ([cli], options) =>
    (await import('./commands/verify.ts')).verify(cli === 'all' ? undefined : cli, options),
  run: async ([cli = '', ...args], options) => (await import('./commands/run.ts')).run(cli, args, options),
  completion: async ([shell]) => {
    print((await import('./completion.ts')).COMPLETIONS[oneOf('shell', shell, SHELLS)]());
    return 0;
  },
};

function optionOf(flag: Flag): Option {
  const { name, value, choices, repeats } = flag;
  const option = new Option(withValue(flag));
  if (!value) return option;
  return option.argParser((text: string, earlier: string | string[] = []) => {
    if (text === '') throw new NotAttempted(`--${name} was given an empty value.`, `Write --${name} ${value}.`);
    const checked = choices ? oneOf(name === 'expect' ? 'verdict' : name, text, choices) : text;
    if (repeats) return [...earlier, checked];
    if (earlier.length === 0 || earlier === checked) return checked;
    throw new NotAttempted(`--${name} was given twice, with different values.`, 'Name only one of them.');
  });
}

/** Parses the command line, runs the command and gives its exit code. */
export async function runCommandLine(args: string[]): Promise<number> {
  const named = COMMANDS.find(({ name }) => name === args[0]);
  const definition: Definition = named ?? APPLY;
  const command = new Command(['git setup-cli', definition.name].join(' ').trim())
    .exitOverride()
    .configureOutput({ writeOut: () => {}, outputError: () => {} })
    .configureHelp({ formatHelp: () => '' })
    .version(version);
  for (const operand of definition.operands) command.argument(operand);
  for (const flag of definition.flags) command.addOption(optionOf(flag));
  try {
    command.parse(args.slice(named ? 1 : 0), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const cause = error.message.replace(/^error: /, '').replace(/\n\((.*)\)$/, '. $1');
    const hint = error.code === 'commander.unknownOption' && definition.foreignOptions;
    if (error.exitCode !== 0) throw new NotAttempted(cause, hint || `See \`${command.name()} -h\`.`);
    print(error.code === 'commander.version' ? [version] : (await import('./help.ts')).help(definition));
    return 0;
  }
  const formats = ['json', 'sarif', 'markdown'].filter((name) => command.opts()[name]);
  if (formats.length > 1) throw new NotAttempted(`--${formats.join(' does not go with --')}.`, 'Name one of them.');
  const literal = args.includes('--') ? args.length - args.indexOf('--') - 1 : undefined;
  return ACTIONS[named?.name ?? ''](command.args, command.opts(), literal);
}
