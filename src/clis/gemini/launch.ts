import { join } from 'node:path';
import { locate } from '../../engine/places.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { approvalMode, CTRLYOKE_MODES } from '../common/gemini-family.ts';
import { gapsIn } from '../common/outcomes.ts';
import { viewForRun } from '../common/path-reach.ts';
import { hasOption, inMode, listOption, valuesOf, withOptions } from '../common/run-options.ts';
import { lastSet } from '../common/settings-file.ts';
import { isTrusted, layersOf, listed, POLICY, resolvePath, USER_POLICIES } from './files.ts';
import { NEAREST_MODE, read } from './read.ts';
import { outcomesFor } from './write.ts';

const MODES = { default: 'default', ...NEAREST_MODE, ...CTRLYOKE_MODES };

const GETS_PAST =
  'Gemini CLI matches text: `env git push`, `/usr/bin/git push` and quoted words get past a command rule. Path rules bind only its file tools, at any depth.';

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { cwd } = snapshot;
  const { policy, args, folder } = request;
  const setting = inMode(request, 'Gemini CLI', MODES);
  const trusted = isTrusted(snapshot, cwd);
  const layers = layersOf(snapshot, trusted ? cwd : undefined);
  const { options, mode = lastSet(layers, 'general', 'defaultApprovalMode').value } = approvalMode(args, setting);

  // `--policy` replaces all other policy paths, so those in force are named again, ahead of ours.
  const given = valuesOf(args, '--policy').flatMap((value) => value.split(','));
  const [paths = [USER_POLICIES]] = [given, listed(layers, 'policyPaths')].filter(({ length }) => length > 0);
  const inForce = paths.map((path) => resolvePath(snapshot, path));
  // The run carries what is applied too, so the applied file goes last, where its allows win no tie.
  const applied = inForce.filter((path) => path === locate(snapshot, POLICY));
  const before = inForce.filter((path) => !applied.includes(path));
  const file = join(folder, 'policy.toml');
  const config = read(snapshot, { policyPaths: before });
  const outcomes = outcomesFor(policy.rules, { file, view: viewForRun(cwd, snapshot), config, before });
  const entries = outcomes.flatMap(({ entries }) => entries).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const texts = new Set(entries.map(({ value }) => value));

  const isSkipped = ({ effect, tool }: Rule): boolean =>
    mode === 'yolo'
      ? effect === 'ask' && tool === 'mcp'
      : mode === 'auto_edit' && effect !== 'allow' && (tool === 'edit' || tool === 'fetch');
  const skipped = hasOption(args, '--acp', '--experimental-acp') ? policy.rules.filter(isSkipped) : [];
  return {
    command: 'gemini',
    args: withOptions(args, [
      ...listOption('--policy', texts.size > 0 ? (given.length > 0 ? [file] : [...before, file, ...applied]) : []),
      ...listOption('--include-directories', policy.directories),
      ...options,
    ]),
    env: {},
    files: texts.size > 0 ? { [file]: `${[...texts].join('\n\n')}\n` } : {},
    notEnforced: [...gapsIn(outcomes), ...skipped.map((rule) => notEnforced(rule, `over ACP, ${mode} skips it`))],
    notes: [
      ...(texts.size > 0 ? [GETS_PAST] : []),
      ...(mode === 'auto_edit' ? ['In auto_edit, Gemini CLI also fetches URLs unprompted.'] : []),
      ...(trusted
        ? []
        : [
            'Gemini CLI does not trust this folder. Until you do, it stays in its default mode, and a headless run exits 55.',
          ]),
    ],
  };
}
