import { groupBy } from '../../basics/collections.ts';
import { valueAt, valuesAt } from '../../documents/json-value.ts';
import type { Finding } from '../../model/finding.ts';
import { plural } from '../../text/quote.ts';
import { type CodexConfig, read } from './read.ts';

/** The user's own file fills with approvals that they gave one by one, so only a project's allows are named. */
function liftedSandbox(config: CodexConfig): Finding[] {
  const { starlark, sandbox } = config.trusted ? config : read(config.place, { trusted: true });
  if (sandbox.kind === 'danger-full-access' || sandbox.paths.some(({ access }) => access === 'deny')) return [];
  const allows = starlark.commands.filter(
    ({ effect, scope, dead, skipped }) => effect === 'allow' && scope === 'shared' && !dead && !skipped,
  );
  return Array.from(
    groupBy(allows, ({ file }) => file),
    ([file, [first, ...others]]) => ({
      code: 'risky-setting',
      name: first?.text ?? '',
      detail: `A Codex allow runs its command outside the sandbox, with no prompt${others.length > 0 ? `, and this file has ${plural(others.length, 'more such rule')}` : ''}.`,
      remedy:
        'Remove each one whose command works in the sandbox, where it needs no allow, or give it decision="prompt".',
      file,
      line: first?.line(),
    }),
  );
}

const relativeEntries = ({ entries }: CodexConfig): Finding[] =>
  entries.flatMap(({ rule, relative, access }) =>
    rule && relative && access === 'deny' && rule.scope === 'shared'
      ? {
          code: 'rule-lapses',
          name: rule.text,
          detail: 'It follows the folder that Codex starts in, so a start in a subfolder can read what is above it.',
          remedy: "Start Codex at the top, or name the absolute path directly under the profile's filesystem table.",
          file: rule.file,
          line: rule.line(),
        }
      : [],
  );

function hiddenRoot({ toml, starlark }: CodexConfig): Finding[] {
  const markers = toml.setting('project_root_markers');
  const guards = starlark.commands.some(
    ({ scope, effect, skipped }) => scope === 'shared' && effect !== 'allow' && !skipped,
  );
  if (!guards || !Array.isArray(markers?.value) || markers.value.includes('.git')) return [];
  return [
    {
      code: 'rule-lapses',
      name: 'project_root_markers',
      detail: 'Without ".git" in it, Codex can miss the project\'s rules when it starts in a subfolder.',
      remedy: 'Add ".git" to the list.',
      file: markers.file,
      line: markers.layer.lineOf(['project_root_markers']),
    },
  ];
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
  toml.layers.flatMap(({ file, value, scope, problem, lineOf }) => {
    const unread = (path: string[], detail: string, remedy: string): Finding => ({
      code: 'not-read',
      ...{ name: path.join('.'), detail, remedy, file, line: lineOf(path) },
    });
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
