import type { Effect } from '../../model/rule.ts';
import { globQuote } from '../../text/quote.ts';
import { holdsSecret } from '../../text/secrets.ts';
import { literalColon, neutralPath, PolicyDraft } from './draft.ts';
import type { Field } from './field.ts';
import type { PolicyFile, PolicyFormat } from './format.ts';
import { recordable } from './rule-text.ts';
import { regexGlobs, spelledOut } from './warp-regex.ts';

/** The programs that Warp prompts for unless a profile sets its own `command_denylist`. */
export const WARP_DEFAULT_ASKS =
  'bash fish pwsh sh zsh curl eval exec source wget dig nslookup host ssh scp rsync telnet rm'.split(' ');

const CHOICES = ['agent_decides', 'always_allow', 'always_ask'];
const MODE_KEYS = ['execute_commands', 'apply_code_diffs', 'read_files', 'mcp_permissions'];
const LIST_KEYS = ['command_allowlist', 'command_denylist', 'directory_allowlist', 'mcp_allowlist', 'mcp_denylist'];
const KEYS = [...MODE_KEYS, ...LIST_KEYS];

const profilesOf = (top: Field): Field => top.get('agents').get('execution_profiles');

/** A whole settings file, or the keys of one profile. */
export const format: PolicyFormat = {
  recognises: (top) => profilesOf(top).isSet || KEYS.some((key) => top.has(key)),
  read,
};

function read(top: Field): PolicyFile {
  const draft = new PolicyDraft('Warp execution profile');
  const profiles = profilesOf(top);
  const profile = profiles.isSet ? profiles.get('default') : top;
  if (!profile.isSet) profiles.fail('there is no "default" profile, the one that Warp uses.', 'Name one "default".');
  for (const name of profiles.keys().filter((key) => key !== 'default')) {
    draft.skip(`profile ${name}`, 'only the default profile is read, as in the Warp CLI');
  }
  const others = profile.others(KEYS).filter((key) => key !== 'name');
  if (others.length > 0) draft.policy.notes.push(`Not read from the profile: ${others.join(', ')}.`);
  for (const key of MODE_KEYS.filter((name) => profile.has(name))) {
    if (profile.get(key).oneOf(CHOICES, 'value') === 'always_allow') draft.skipMode(`${key} = always_allow`);
  }
  for (const entry of profile.get('command_allowlist').items()) addRegex(draft, 'allow', entry);
  for (const entry of profile.get('command_denylist').items()) addRegex(draft, 'ask', entry);
  if (profile.has('command_denylist')) draft.policy.notes.push("Warp's denylist only prompts, so it is read as asks.");
  else {
    draft.policy.notes.push("The profile sets no command_denylist, so Warp's built-in one is read, as asks.");
    for (const name of WARP_DEFAULT_ASKS) draft.add('ask', 'shell', `${name} *`, name);
  }
  readFolders(draft, profile);
  for (const key of ['mcp_allowlist', 'mcp_denylist']) {
    for (const id of profile.get(key).items()) {
      draft.skip(`${key} ${id.text()}`, 'Warp names a server by an id that no other CLI knows');
    }
  }
  return draft.finish();
}

function addRegex(draft: PolicyDraft, effect: Effect, entry: Field): void {
  const regex = recordable(entry);
  const grant = effect === 'allow';
  const { globs, exact } = entry.placing(() => regexGlobs(regex, grant));
  // The regex's own spelling can hide a secret, as `--password\s+hunter2` does.
  if ([...globs, spelledOut(regex)].some(holdsSecret)) {
    entry.fail(
      'this regex holds what looks like a secret, which would be copied into the record.',
      'End it in .* before the secret.',
    );
  }
  if (!exact || globs.length === 0 || (grant && globs.some((glob) => /\*./.test(glob)))) {
    draft.skip(`${effect} ${regex}`, 'the regex is not a plain prefix or a choice of prefixes');
    if (!grant) for (const glob of globs.filter((text) => !/[|;&]/.test(text))) draft.lose('shell', glob);
    return;
  }
  const all = new Set(globs);
  for (const glob of globs.filter((text) => text.includes('*') || !all.has(`${text} *`))) {
    // `x *` also matches a bare `x`, which `x .*` does not. `x **` needs an argument.
    const needsArgument = grant && glob.endsWith(' *') && !all.has(glob.slice(0, -2));
    draft.add(effect, 'shell', needsArgument ? `${glob}*` : literalColon(glob), regex);
  }
}

/** They grant reads only, so they become read rules and not extra folders. */
function readFolders(draft: PolicyDraft, profile: Field): void {
  const asks = profile.get('read_files').value === 'always_ask';
  if (asks) draft.skip('read_files = always_ask', 'a prompt for every read would outrank each allowed folder');
  for (const folder of profile.get('directory_allowlist').items().map(recordable)) {
    const written = `directory_allowlist ${folder}`;
    if (asks) draft.add('allow', 'read', `${globQuote(neutralPath(folder)).replace(/(?<!\/)\/$/, '')}/`, written);
    else draft.skip(`allow ${written}`, 'Warp uses this list only when read_files is always_ask');
  }
}
