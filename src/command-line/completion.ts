import { APPLY, COMMANDS, type Definition, type Flag, type SHELLS, spelling } from './definitions.ts';

const NAMES = COMMANDS.map(({ name }) => name);
/** The apply command is last, as it takes any first word. */
const ALL: Definition[] = [...COMMANDS, APPLY];

/** A `case` on the first word and the previous one, which bash and zsh share. */
function cases(offer: (words: string) => string, paths: Record<NonNullable<Flag['completes']>, string>): string[] {
  const action = ({ choices, completes }: Flag): string =>
    choices ? offer(choices.join(' ')) : completes ? paths[completes] : ':';
  return [
    '  case "$first $previous" in',
    ...ALL.flatMap(({ name, flags, choices = [] }) => {
      const first = name ? `${name}\\ ` : '*\\ ';
      const options = [...flags.map(spelling), '--help'].join(' ');
      return [
        ...flags.filter(({ value }) => value).map((flag) => `    ${first}--${flag.name}) ${action(flag)} ;;`),
        ...(name ? [] : [`    \\ *) ${offer([...choices, ...NAMES, '--version'].join(' '))} ;;`]),
        `    ${first}*) if [[ $current == -* ]]; then ${offer(options)}; else ${offer(choices.join(' '))}; fi ;;`,
      ];
    }),
    '  esac',
  ];
}

const bash = (): string[] => [
  '# git calls this function for `git setup-cli <Tab>`.',
  '_git_setup_cli() {',
  '  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} first= at=0',
  '  while ((at < COMP_CWORD)) && [[ ${COMP_WORDS[at]} != *setup-cli ]]; do ((++at)); done',
  '  ((at + 1 < COMP_CWORD)) && first=${COMP_WORDS[at+1]}',
  '  COMPREPLY=()',
  ...cases((words) => `COMPREPLY=($(compgen -W "${words}" -- "$current")); compopt +o nospace`, {
    file: 'compopt -o default',
    folder: 'compopt -o dirnames',
  }),
  '}',
  'complete -F _git_setup_cli git-setup-cli',
];

const zsh = (): string[] => [
  '#compdef git-setup-cli',
  '#description set up what a coding agent may do in this repository',
  '_git-setup-cli() {',
  '  local current=$words[CURRENT] previous=$words[CURRENT-1] first=',
  '  ((CURRENT > 2)) && first=$words[2]',
  ...cases((words) => `compadd -- ${words}`, { file: '_files', folder: '_files -/' }),
  '}',
  '# Loaded from fpath, this file is the body of the function. Sourced, it only defines it.',
  'if [[ $funcstack[1] == _git-setup-cli ]]; then _git-setup-cli "$@"; else compdef _git-setup-cli git-setup-cli; fi',
];

function fish(): string[] {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const complete = (condition: string, rest: string): string =>
    `complete -c git-setup-cli -n ${quote(condition)} ${rest}`;
  const values = ({ value, choices, completes }: Flag): string => {
    if (completes === 'file') return ' -r -F';
    const offered = completes ? '(__fish_complete_directories)' : choices?.join(' ');
    return value ? ` -x${offered ? ` -a ${quote(offered)}` : ''}` : '';
  };
  return [
    '# fish 3.6.0 does not hand `git setup-cli` on to `git-setup-cli` by itself.',
    'function __git_setup_cli',
    `  complete -C (commandline -cp | string replace -r '^.*?setup-cli' git-setup-cli)`,
    'end',
    `complete -c git -f -n '__fish_seen_subcommand_from setup-cli' -a '(__git_setup_cli)'`,
    'complete -c git-setup-cli -f',
    ...COMMANDS.map(({ name, summary }) => complete('__fish_use_subcommand', `-a ${name} -d ${quote(summary)}`)),
    ...ALL.flatMap(({ name, flags, choices }) => {
      const condition = name
        ? `__fish_seen_subcommand_from ${name}`
        : `not __fish_seen_subcommand_from ${NAMES.join(' ')}`;
      return [
        ...(choices ? [complete(condition, `-a ${quote(choices.join(' '))}`)] : []),
        ...flags.map((flag) =>
          complete(
            condition,
            `-${flag.name.length > 1 ? 'l' : 's'} ${flag.name}${values(flag)} -d ${quote(flag.help)}`,
          ),
        ),
      ];
    }),
  ];
}

export const COMPLETIONS: Record<(typeof SHELLS)[number], () => string[]> = { bash, zsh, fish };
