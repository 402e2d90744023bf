import { CLI_NAMES } from '../clis/index.ts';
import { MODES, RUN_MODES } from '../model/policy.ts';
import { ALLOWLIST, PRESETS } from '../policy/presets.ts';

// The parser, `-h`, the man page and the shell completions are all made from these.

export interface Flag {
  name: string;
  help: string;
  /** Its placeholder, if it takes a value. In square brackets, the value may be left out. */
  value?: string;
  choices?: readonly string[];
  completes?: 'file' | 'folder';
  repeats?: boolean;
}

/** `--json`, or `-z` for a name of one letter. */
export const spelling = ({ name }: Pick<Flag, 'name'>): string => (name.length > 1 ? `--${name}` : `-${name}`);

/** `--preset <name>` */
export const withValue = (flag: Flag): string => [spelling(flag), flag.value].filter(Boolean).join(' ');

export interface Definition {
  /** Empty for the command that applies and undoes. */
  name: string;
  usage: string[];
  summary: string;
  /** In commander's notation. */
  operands: string[];
  /** What its first operand may be. */
  choices?: readonly string[];
  flags: Flag[];
  /** What to do with an option that is meant for another program. */
  foreignOptions?: string;
}

export const CLIS_OR_ALL = [...CLI_NAMES, 'all'];

export const SHELLS = ['bash', 'zsh', 'fish'] as const;

const json: Flag = { name: 'json', help: 'print one JSON document' };
const yes: Flag = { name: 'yes', help: 'consent without being asked' };
const dryRun: Flag = { name: 'dry-run', help: 'show the plan and write nothing' };
const strict: Flag = { name: 'strict', help: 'exit 1 and do nothing if an ask or deny would not be enforced' };
const verbose: Flag = { name: 'verbose', help: "show every entry in the CLI's own spelling" };
const sarif: Flag = { name: 'sarif', help: 'print SARIF 2.1.0, for annotations on a pull request' };
const asIf: Flag = { name: 'policy', value: '<file>', completes: 'file', help: 'judge as if this policy were applied' };
const modes = Object.keys(MODES);

const items: Flag[] = [
  { name: 'allowlist', help: ALLOWLIST.summary },
  { name: 'preset', value: '<name>', choices: Object.keys(PRESETS), repeats: true, help: 'a fixed table of rules' },
  { name: 'policy', value: '<file>', completes: 'file', repeats: true, help: 'your own rules, from a file' },
  { name: 'add-dir', value: '<dir>', completes: 'folder', repeats: true, help: 'let the agent use one more folder' },
  { name: 'allow', value: '<rule>', repeats: true, help: 'one rule that runs unprompted, such as "just check *"' },
  { name: 'ask', value: '<rule>', repeats: true, help: 'one rule that always prompts' },
  { name: 'deny', value: '<rule>', repeats: true, help: 'one rule that is refused' },
  { name: 'sandbox', help: "turn Claude Code's sandbox on, bound to your path denies" },
  { name: 'hooks', help: 'add the hook, which comes by default with any ask or deny' },
  { name: 'no-hooks', help: 'leave the hook out' },
  { name: 'repair', help: 'add the working spelling of each dead deny or ask' },
  { name: 'except', value: '<rule>', repeats: true, help: 'leave one row out, such as "git push"' },
];

export const APPLY: Definition = {
  name: '',
  usage: ['(<cli>... | all) ITEM... [--dry-run] [--yes] [OPTION...]', '(<cli>... | all) [ITEM...] --undo [OPTION...]'],
  summary:
    'Set up what a coding agent may do in this repository. It shows a plan, writes only with your consent, and takes back exactly what it wrote. With no arguments, it offers what suits the repository.',
  operands: ['[cli...]'],
  choices: CLIS_OR_ALL,
  flags: [
    ...items,
    { name: 'learn', help: "allow what agents here really ran, and the project's own tasks" },
    { name: 'mode', value: '[mode]', choices: modes, help: 'the mode that the agent starts in' },
    { name: 'prune', help: 'remove allow rules that are dead, redundant or hold a secret' },
    { name: 'trust', help: 'not supported: you tell each CLI which folders to trust' },
    { name: 'undo', help: 'take back the named items, or all that were added' },
    { name: 'global', help: 'write your user-level settings, for every repository' },
    dryRun,
    strict,
    verbose,
    yes,
    json,
  ],
};

export const COMMANDS = [
  {
    name: 'sync',
    usage: ['[--dry-run] [--yes] [--json] [OPTION...]'],
    summary: 'restore what is applied, bring it up to date, and take up the team policy',
    operands: [],
    flags: [
      ...items.slice(0, 3).map((flag) => ({ ...flag, help: 'with --yes, take all of this item, also what loosens' })),
      { name: 'global', help: 'sync your user-level settings instead' },
      dryRun,
      strict,
      verbose,
      { ...yes, help: 'take what tightens or was consented to, and list the rest' },
      json,
    ],
  },
  {
    name: 'doctor',
    usage: ['[<cli>] [--all] [--strict] [OPTION...]'],
    summary: 'report what is applied, what has drifted, and which rules are dead or risky',
    operands: ['[cli]'],
    choices: CLI_NAMES,
    flags: [
      { name: 'all', help: 'show every finding' },
      { name: 'strict', help: 'exit 1 on a warning too' },
      asIf,
      json,
      sarif,
    ],
  },
  {
    name: 'explain',
    usage: [
      '[<cli> | all] [OPTION...] COMMAND',
      '[<cli> | all] (--edit | --write | --read) PATH',
      '[<cli> | all] (--fetch URL | --mcp TOOL)',
      '[<cli> | all] --stdin [-z]',
    ],
    summary: 'say what a CLI would do with a call from here, and which rule decides',
    operands: ['[command...]'],
    choices: CLIS_OR_ALL,
    foreignOptions: "Put the command in quotes, as in `explain 'git log --oneline'`.",
    flags: [
      { name: 'edit', value: '<path>', completes: 'file', help: 'an edit of this file' },
      { name: 'write', value: '<path>', completes: 'file', help: 'a write of this file' },
      { name: 'read', value: '<path>', completes: 'file', help: 'a read of this file' },
      { name: 'fetch', value: '<url>', help: 'a fetch of this URL' },
      { name: 'mcp', value: '<tool>', help: 'a call of this MCP tool, as SERVER__TOOL' },
      { name: 'stdin', help: 'each line of the standard input, as a command' },
      { name: 'z', help: 'with --stdin, each command ends at a NUL' },
      asIf,
      { name: 'mode', value: '<mode>', choices: modes, help: "assume this mode, not the settings' own" },
      { name: 'trusted', help: 'assume that the folder is trusted' },
      {
        name: 'expect',
        value: '<verdict>',
        choices: ['allow', 'ask', 'deny', 'classifier'],
        help: 'exit 1 unless each is allow, ask, deny or classifier, as named',
      },
      json,
    ],
  },
  {
    name: 'list',
    usage: ['[<cli>] [--json]'],
    summary: 'show every rule that a run from here reads, and whether it is in force',
    operands: ['[cli]'],
    choices: CLI_NAMES,
    flags: [json],
  },
  {
    name: 'diff',
    usage: ['[BASE [HEAD]] [--json | --sarif | --markdown]'],
    summary: 'say whether the committed settings got looser between two revisions',
    operands: ['[base]', '[head]'],
    flags: [json, sarif, { name: 'markdown', help: 'print a comment for a pull request' }],
  },
  {
    name: 'verify',
    usage: ['[<cli>] [--json]'],
    summary: 'prove the rules against the installed CLI, with no login and no cost',
    operands: ['[cli]'],
    choices: CLI_NAMES,
    flags: [json],
  },
  {
    name: 'run',
    usage: ['<cli> [ITEM...] [--print] [--yes] [--json] [-- ARGS...]'],
    summary: 'start a CLI with the rules for this run only',
    operands: ['<cli>', '[args...]'],
    foreignOptions: "Put the CLI's own arguments after `--`.",
    choices: CLI_NAMES,
    flags: [
      ...items,
      { name: 'mode', value: '<mode>', choices: [...modes, ...Object.keys(RUN_MODES)], help: 'the mode for this run' },
      strict,
      { name: 'print', help: 'show the command and its files, and start nothing' },
      yes,
      { ...json, help: 'like --print, as one JSON document' },
    ],
  },
  {
    name: 'completion',
    usage: [`(${SHELLS.join(' | ')})`],
    summary: 'print the completion script for a shell',
    operands: ['<shell>'],
    choices: SHELLS,
    flags: [],
  },
] as const satisfies Definition[];
