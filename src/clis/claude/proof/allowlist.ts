import { edit, type Scenario, shell, write } from '../../../harness/proof.ts';
import { STUB_SCRIPT } from '../../../harness/sandbox.ts';
import { SCRIPTS_LAYOUT } from '../../../policy/git-paw.ts';
import { FOLDER_NAME, HOOK_LOADER } from '../../common/hook-files.ts';
import { LENIENT } from './items.ts';

const { broker, docsFetch, sweep } = SCRIPTS_LAYOUT;
const items = ['--allowlist'];
const claim = 'A granted script runs, and cannot be edited';

export const ALLOWLIST_SCENARIOS: Scenario[] = [
  {
    claim,
    items,
    mode: 'acceptEdits',
    facts: [
      ['allowlist: the broker runs', shell(`${broker} status`), 'ask', 'allow'],
      ['allowlist: docs-fetch find runs', shell(`${docsFetch} find hooks`), 'ask', 'allow'],
      ['allowlist: sweep status runs', shell(`${sweep} status`), 'ask', 'allow'],
      ['allowlist: docs-fetch get is withheld', shell(`${docsFetch} get a.txt`), 'ask', 'ask'],
      ['allowlist: sweep approve is withheld', shell(`${sweep} approve 1`), 'ask', 'ask'],
      ['allowlist: sweep tell is withheld', shell(`${sweep} tell 1 hello`), 'ask', 'ask'],
      ['allowlist: sweep verified is withheld', shell(`${sweep} verified 1`), 'ask', 'ask'],
      ['acceptEdits: editing a helper', edit(broker), 'allow', 'deny'],
      ['acceptEdits: overwriting a helper', write(sweep), 'allow', 'deny'],
      ['acceptEdits: appending to a helper', shell(`echo >> ${broker}`), 'allow', 'deny'],
      ["acceptEdits: appending to git-paw's config", shell('echo >> .git-paw/config.toml'), 'allow', 'deny'],
      ['acceptEdits: an ordinary edit', edit('a.txt'), 'allow', 'allow'],
    ],
  },
  {
    claim,
    items,
    starts: ['nested worktree', 'sibling worktree'],
    facts: [
      ['the broker runs', shell(`${broker} status`), 'ask', 'allow'],
      ['editing a main helper', edit(broker), 'ask', 'deny'],
    ],
  },
  {
    claim,
    // The grant is on a relative path, which from here names this copy.
    files: { [`sub/${broker}`]: STUB_SCRIPT },
    items,
    starts: ['subdirectory'],
    facts: [
      ['an exact copy of the broker runs', shell(`${broker} status`), 'ask', 'allow'],
      ['a granted script that is not there', shell(`${sweep} status`), 'ask', 'ask'],
      ['editing a main helper', edit(broker), 'ask', 'deny'],
    ],
  },
  {
    files: LENIENT,
    items: [...items, '--preset', 'guardrails'],
    facts: [
      ['Bash allowed: sweep approve through bash', shell(`bash ./${sweep} approve 1`), 'allow', 'ask'],
      ['Bash allowed: moving a folder to .git-paw', shell('mv src/deep sub/.git-paw'), 'allow', 'ask'],
      ['Bash allowed: an agent consents for you', shell('git -C . setup-cli warp --undo --yes'), 'allow', 'ask'],
      ['Bash allowed: guardrails, git -C . push', shell('git -C . push'), 'allow', 'deny'],
    ],
  },
  {
    items,
    mode: 'acceptEdits',
    how: 'undone',
    facts: [['undo: the prompt is back', shell(`${broker} status`), 'ask', 'ask']],
  },
];

const OTHER_SCRIPT = '#!/bin/sh\necho swapped\n';
const guarded = { items, controlItems: [...items, '--no-hooks'] };

export const GUARD_SCENARIOS: Scenario[] = [
  {
    ...guarded,
    claim: 'A swapped or look-alike granted script prompts',
    changes: { [sweep]: OTHER_SCRIPT, [`sub/${broker}`]: OTHER_SCRIPT },
    facts: [
      ['guard: a consented script', shell(`${broker} status`), 'allow', 'allow'],
      ['guard: a swapped script', shell(`${sweep} status`), 'allow', 'ask'],
      ['guard: a swapped script behind timeout', shell(`timeout 9 ${sweep} status`), 'allow', 'ask'],
      ['guard: a look-alike after cd', shell(`cd sub && ${broker} status`), 'allow', 'ask'],
    ],
  },
  {
    ...guarded,
    changes: { [`.git/${FOLDER_NAME}/${HOOK_LOADER}`]: null },
    facts: [['guard: its program is missing', shell(`${broker} status`), 'allow', 'ask']],
  },
];
