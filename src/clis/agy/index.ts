import type { Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import { jsonFile } from '../../text/quote.ts';
import type { PlanOnlyCli, Snippet } from '../cli.ts';
import { settingGaps } from '../common/outcomes.ts';
import { modeGap, NO_SCRIPT_GRANTS, reachNote } from '../common/plan-only.ts';
import { launch } from './launch.ts';
import { AGENT_MODES, permissions, settingsFile, TITLE } from './rules.ts';

function snippet(policy: Policy, snapshot: Snapshot): Snippet {
  const { notEnforced, ...lists } = permissions(policy.rules, snapshot);
  const agentMode = policy.mode && AGENT_MODES[policy.mode];
  const filled = Object.entries(lists).filter(([, values]) => values.length > 0);
  return {
    file: settingsFile(snapshot.home),
    text: jsonFile({ agentMode, permissions: Object.fromEntries(filled) }),
    notEnforced: [
      ...notEnforced,
      ...modeGap(agentMode === undefined ? policy.mode : undefined, TITLE),
      ...settingGaps(
        { directories: policy.directories },
        'Antigravity takes a folder only as a flag, which `git setup-cli run agy` passes',
      ),
    ],
    notes: [
      reachNote(TITLE),
      'If the file has these lists, add the entries to them and keep your own.',
      'From 1.5.7 the default mode, auto, also runs commands that no rule allows, so the allow list is not a limit.',
      'For this repository alone, use `git setup-cli run agy` with the same items.',
    ],
  };
}

export const cli: PlanOnlyCli = { name: 'agy', title: TITLE, noScriptGrants: NO_SCRIPT_GRANTS, snippet, launch };
