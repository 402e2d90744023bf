import { groupBy } from '../../basics/collections.ts';
import type { Finding } from '../../model/finding.ts';
import { plural } from '../../text/quote.ts';
import type { CodexConfig } from './read.ts';

/** The user's own file fills with approvals that they gave one by one, so only a project's allows are named. */
function liftedSandbox({ starlark, sandbox }: CodexConfig): Finding[] {
  if (sandbox.kind === 'danger-full-access' || sandbox.paths.some(({ access }) => access === 'deny')) return [];
  const allows = starlark.commands.filter(
    ({ effect, scope, dead, skipped }) =>
      effect === 'allow' && scope === 'shared' && !dead && (skipped?.cause ?? 'untrusted') === 'untrusted',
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

export const traps = (config: CodexConfig): Finding[] => [
  ...liftedSandbox(config),
  ...relativeEntries(config),
  ...hiddenRoot(config),
];
