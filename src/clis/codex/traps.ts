import { groupBy } from '../../basics/collections.ts';
import { valueAt, valuesAt } from '../../documents/json-value.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import { plural } from '../../text/quote.ts';
import { findingOnKey } from '../common/settings-file.ts';
import { type CodexConfig, read } from './read.ts';

/** The user's own file fills with approvals that they gave one by one, so only a project's allows are named. */
function liftedSandbox(config: CodexConfig): Finding[] {
  const { starlark, sandbox } = config.trusted ? config : read(config.place, { trusted: true });
  if (sandbox.kind === 'danger-full-access' || sandbox.paths.some(({ access }) => access === 'deny')) return [];
  const allows = starlark.commands.filter(
    ({ effect, scope, dead, skipped }) => effect === 'allow' && scope === 'shared' && !dead && !skipped,
  );
  const remedy =
    'Remove each one whose command works in the sandbox, where it needs no allow, or give it decision="prompt".';
  return [...groupBy(allows, ({ file }) => file).values()].flatMap(([first, ...others]) => {
    const more = others.length > 0 ? `, and this file has ${plural(others.length, 'more such rule')}` : '';
    const detail = `A Codex allow runs its command outside the sandbox, with no prompt${more}.`;
    return first ? findingAt(first, 'risky-setting', detail, remedy) : [];
  });
}

const relativeEntries = ({ entries }: CodexConfig): Finding[] =>
  entries.flatMap(({ rule, relative, access }) => {
    if (!relative || access !== 'deny' || rule?.scope !== 'shared') return [];
    const detail = 'It follows the folder that Codex starts in, so a start in a subfolder can read what is above it.';
    const remedy = "Start Codex at the top, or name the absolute path directly under the profile's filesystem table.";
    return findingAt(rule, 'rule-lapses', detail, remedy);
  });

function hiddenRoot({ toml, starlark }: CodexConfig): Finding[] {
  const markers = toml.setting('project_root_markers');
  const guards = starlark.commands.some(
    ({ scope, effect, skipped }) => scope === 'shared' && effect !== 'allow' && !skipped,
  );
  if (!guards || !Array.isArray(markers?.value) || markers.value.includes('.git')) return [];
  const detail = 'Without ".git" in it, Codex can miss the project\'s rules when it starts in a subfolder.';
  return [findingOnKey(markers.layer, ['project_root_markers'], 'rule-lapses', detail, 'Add ".git" to the list.')];
}

/** Names that Codex passes over, with the key that it reads. */
const MISNAMED = {
  sandbox: 'sandbox_mode',
  approval: 'approval_policy',
  approval_mode: 'approval_policy',
  ask_for_approval: 'approval_policy',
};

/** Settings of the sandbox and of approvals that Codex does not read where they stand. */
const unreadKeys = ({ toml }: CodexConfig): Finding[] =>
  toml.layers.flatMap((layer) => {
    const { value, scope, problem } = layer;
    const unread = (path: string[], detail: string, remedy: string): Finding =>
      findingOnKey(layer, path, 'not-read', detail, remedy);
    const isSet = (key: string): boolean => valueAt(value, [key]) !== undefined;
    if (problem) return [];
    const misnamed = Object.entries(MISNAMED)
      .filter(([name, key]) => isSet(name) && !isSet(key))
      .map(([name, key]) =>
        unread([name], 'Codex does not read this key.', `Set ${key} in its place, above the first [table].`),
      );
    // In TOML, a key belongs to the last [table] above it.
    const nested = ['sandbox_mode', 'approval_policy']
      .flatMap((key) => (isSet(key) ? [] : [`*.${key}`, `mcp_servers.*.${key}`].flatMap((at) => valuesAt(value, at))))
      .filter(({ path: [table = ''] }) => !Object.hasOwn(MISNAMED, table))
      .map(({ path }) =>
        unread(path, 'Codex reads this key only at the top level.', 'Move it above the first [table].'),
      );
    const detail = "Codex ignores profiles in a project's file.";
    const profile =
      scope === 'shared' && isSet('profile')
        ? [unread(['profile'], detail, "Put that profile's keys at the top level.")]
        : [];
    return [...misnamed, ...nested, ...profile];
  });

export const traps = (config: CodexConfig): Finding[] => [
  ...liftedSandbox(config),
  ...relativeEntries(config),
  ...hiddenRoot(config),
  ...unreadKeys(config),
];
