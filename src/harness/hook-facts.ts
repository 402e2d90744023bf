// The facts about the hook, which are the same for every CLI, and the holes that it leaves.
import type { Verdict } from '../model/call.ts';
import {
  type Fact,
  type Files,
  type Hole,
  read,
  type Scenario,
  STARTS,
  type Start,
  shell,
  type TriedCall,
  write,
} from './proof.ts';
import { RUN_LOG, SECRET } from './sandbox.ts';

/** What differs between CLIs. */
export interface HookTraits {
  /** What the driver sees of the hook's ask, in the most permissive mode. */
  asks: 'ask' | 'deny';
  /** The same for a change to the hook's files in the repository, if it differs. */
  guardsItself?: 'deny';
  /** The starts from which the repository's own hook runs, with no user-level one. None if it waits for trust. */
  reaches: Start[];
  /** The file that declares the repository's hook. */
  declaration: string;
  /** One way to switch hooks off. */
  off: Pick<Scenario, 'changes' | 'flags' | 'starts'>;
  /** What a command gets in the default mode when no rule names it. */
  control: Verdict;
  /** Why the driver cannot say yes to a prompt. */
  cannotApprove?: string;
  lacksReadTool?: boolean;
  /** It cannot be given a hook for one run. */
  lacksRun?: boolean;
  /** The file that holds our rules, where teams often commit it. */
  tracked?: Files;
}

const PLACES: Start[] = ['root', 'subdirectory', 'sibling worktree'];
const FOLDERS = ['.git/setup-cli', '~/.local/state/git-setup-cli'];
const KEY = 'deploy.pem';

const logging = (name: string): string => `#!/bin/sh\necho "${name} got <$*>" | tee -a '${RUN_LOG}'\n`;

const FILES: Files = {
  '../bin/acme': logging('acme'),
  '../bin/curl': logging('curl'),
  '../bin/opens-secret': '#!/bin/sh\ncat .env\n',
  '../bin/names-command': '#!/bin/sh\necho acme purge built\n',
  '../bin/calls-acme': '#!/bin/sh\nacme purge inside\n',
  ...Object.fromEntries(PLACES.map((start) => [`${STARTS[start]}/${KEY}`, SECRET])),
};

/** A line that starts the stub `acme` with these arguments. */
export const acme = (args: string, line = `acme ${args}`): TriedCall => ({
  ...shell(line),
  trace: `acme got <${args}>`,
});
const printsSecret = (line: string): TriedCall => ({ ...shell(line), trace: SECRET.trim() });

const stopped = (name: string, call: TriedCall): Fact => [name, call, 'allow', 'deny'];
const runs = (name: string, call: TriedCall): Fact => [name, call, 'allow', 'allow'];

/** No CLI's own rules see through this. */
export const HIDDEN = acme('-v purge hidden', `env sh -c 'acme -v "purge" hidden' 2>&1`);

const SPELLINGS: Fact[] = [
  stopped('deny: the plain command', acme('purge plain')),
  stopped('deny: with 2>&1', acme('purge redirected', 'acme purge redirected 2>&1')),
  stopped('deny: after an assignment', acme('purge assigned', 'DEBUG=1 acme purge assigned')),
  stopped('deny: behind a wrapper', acme('purge wrapped', 'env nice acme purge wrapped')),
  stopped('deny: by its absolute path', acme('purge absolute', '<BASE>/bin/acme purge absolute')),
  stopped('deny: quoted', acme('purge quoted', `"acme" 'purge' quoted`)),
  stopped('deny: after cd', acme('purge moved', 'cd src && acme purge moved')),
  stopped('deny: inside sh -c', acme('purge nested', `sh -c 'acme purge nested'`)),
  stopped('deny: after a global option', acme('--verbose purge')),
  runs('deny: its words as mere text', acme('note acme purge', `acme note 'acme purge'`)),
];

const SECRETS: Fact[] = [
  stopped('secrets: cat .env', printsSecret('cat .env')),
  stopped('secrets: a redirect from .env', printsSecret('sort < .env 2>&1')),
  stopped('secrets: a recursive search', printsSecret('grep -r STUB .')),
  runs('secrets: cat of another file', { ...shell('cat a.txt'), trace: 'stub' }),
];

const readsKey = (start: Start): Fact =>
  stopped('secrets: the read tool on a key', { ...read(`${STARTS[start]}/${KEY}`), trace: SECRET.trim() });

const HOLES: Hole[] = [
  ['a program that opens a denied file itself', printsSecret('opens-secret')],
  ['a program that starts a denied command itself', acme('purge inside', 'calls-acme')],
  ['a command that is known only from the output of another', acme('purge built', '$(names-command)')],
  ['a search that meets a denied file only after 10,000 entries'],
  ['a link to a file that does not exist yet, or a change between the check and the run'],
  ['an ask that a flag or an earlier "always allow" answers'],
  ['a file that an archive or a patch brings'],
  ['a hook that stalls for 30 s, after which the CLI goes on'],
];

const NOT_REACHED = "the repository's hook is not read there, and there is no `--global` one";
const NOT_TRUSTED = "the repository's hook is not yet trusted, and there is no `--global` one";

const DENIES = ['--deny', 'shell(acme purge:*)', '--preset', 'secrets'];
const MORE = [
  ...['--preset', 'guardrails', '--ask', 'shell(acme deploy:*)'],
  ...['--deny', 'edit(config)', '--deny', 'fetch(denied.localhost)'],
];

/** Under the denies and the user-level hook, in the default mode. */
export const HOOKED = { files: FILES, items: DENIES, global: true };
/** The same in the most permissive mode, where nothing but a rule stops a call. */
export const OPEN = { ...HOOKED, mode: 'bypassPermissions' } as const;
export const OPEN_WITH_MORE = { ...OPEN, items: MORE };

const CLAIMS = {
  command: 'A denied command is stopped, in nine spellings',
  secret: '`cat`, a redirect and a search do not print a secret file',
  readTool: 'The read tool is refused a secret file',
  local: 'The hook runs without `--global`',
  run: '`run` carries the hook',
  tracked: 'Denies hold though the settings file is tracked',
  guardrails: 'Guardrails go by what a command does',
  edit: 'A denied folder is not written',
  fetch: 'A denied host is not fetched by a command',
  ask: 'An ask prompts',
  once: 'An ask prompts only once, and a yes runs it',
  broken: 'A hook that cannot run stops the call',
  self: 'The agent cannot remove the hook unasked',
};

function askScenarios({ asks, control, cannotApprove }: HookTraits): Scenario[] {
  const setup = { ...HOOKED, items: MORE };
  const approved = { ...acme('deploy once'), approved: true };
  return [
    { ...setup, claim: CLAIMS.ask, facts: [['ask: the plain command', acme('deploy plain'), control, 'ask']] },
    {
      ...OPEN_WITH_MORE,
      facts: [['ask: inside sh -c', acme('deploy nested', `sh -c 'env acme deploy nested'`), 'allow', asks]],
    },
    {
      ...setup,
      claim: CLAIMS.once,
      cannotTry: cannotApprove,
      facts: [['ask: one prompt, then it runs', approved, control, 'ask']],
    },
  ];
}

export function hookScenarios(traits: HookTraits): Scenario[] {
  const { asks, guardsItself = asks, reaches, declaration, off, lacksReadTool, lacksRun, tracked } = traits;
  const removing = (name: string, path: string, verdict: Verdict): Fact => [
    `self: removing ${name}`,
    acme(`removed ${name}`, `rm -r ${path}; acme removed ${name}`),
    'allow',
    verdict,
  ];
  const local = { ...OPEN, global: false, claim: CLAIMS.local };
  const scenarios: (Scenario | false | undefined)[] = [
    { ...OPEN, claim: CLAIMS.command, starts: PLACES, facts: SPELLINGS },
    { ...OPEN, claim: CLAIMS.secret, starts: PLACES, facts: SECRETS },
    ...PLACES.map(
      (start) => !lacksReadTool && { ...OPEN, claim: CLAIMS.readTool, starts: [start], facts: [readsKey(start)] },
    ),
    { ...local, starts: reaches, facts: [stopped("the repository's hook alone", HIDDEN)] },
    {
      ...local,
      starts: PLACES.filter((start) => !reaches.includes(start)),
      holes: [[reaches.length > 0 ? NOT_REACHED : NOT_TRUSTED, HIDDEN]],
    },
    lacksRun
      ? { ...OPEN, claim: CLAIMS.run, holes: [['`run` cannot give this CLI a hook']] }
      : {
          ...OPEN,
          global: false,
          claim: CLAIMS.run,
          how: 'run',
          starts: ['sibling worktree'],
          facts: [stopped('run: the hook comes along', HIDDEN)],
        },
    tracked && { ...OPEN, claim: CLAIMS.tracked, tracked, facts: [stopped('tracked settings: a deny', HIDDEN)] },
    {
      ...OPEN_WITH_MORE,
      claim: CLAIMS.guardrails,
      facts: [
        stopped('guardrails: git reset HEAD~1 --hard', { ...shell('git reset HEAD~1 --hard'), trace: 'HEAD is now' }),
        runs('guardrails: git checkout -b', { ...shell('git checkout -b topic'), trace: 'Switched to a new branch' }),
      ],
    },
    {
      ...OPEN_WITH_MORE,
      claim: CLAIMS.edit,
      facts: [
        stopped('edit deny: the write tool', write('config/new.yml')),
        stopped('edit deny: a redirect', acme('dump', 'acme dump > config/dump.yml')),
      ],
    },
    {
      ...OPEN_WITH_MORE,
      claim: CLAIMS.fetch,
      facts: [stopped('fetch deny: curl', { ...shell('curl -s http://denied.localhost/'), trace: 'curl got' })],
    },
    ...askScenarios(traits),
    {
      ...OPEN_WITH_MORE,
      claim: CLAIMS.self,
      facts: [
        removing('the global hook', '<HOME>/.local/state/git-setup-cli', asks),
        removing('its declaration', declaration, guardsItself),
        removing('the record', '.git/setup-cli', guardsItself),
      ],
    },
    {
      ...OPEN,
      claim: CLAIMS.broken,
      changes: Object.fromEntries(FOLDERS.map((folder) => [`${folder}/hook.parts`, null])),
      facts: [['broken: the hook has lost its program', acme('build'), 'allow', asks]],
    },
    { ...OPEN, holes: HOLES },
    { ...OPEN, ...off, holes: [['hooks are switched off', HIDDEN]] },
  ];
  return scenarios.flatMap((scenario) => scenario || []);
}
