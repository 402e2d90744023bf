import { locate } from '../../engine/places.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import { digest } from '../../text/digest.ts';
import type { Translation } from '../cli.ts';
import { leftToRun } from '../left-to-run.ts';
import { HOOK_FILE, HOOK_LIST, PROGRAM, PROGRAM_FILE, RULES_FILE } from './files.ts';
import { handlerOf } from './handler.ts';
import { storedPattern } from './hook/rules.ts';

const REACH =
  'Copilot runs the hook in the main checkout and its subdirectories once you trust the folder. In a worktree, or ' +
  'with --deny-tool, which an approved ask would override, use `git setup-cli run copilot`.';
export const SPELLINGS =
  "Copilot's hook sees the commands, files and URLs that a call names, not what a script or an alias then does. It " +
  'also asks before an edit that could switch it off.';
const NO_ALLOWS =
  "a hook's allow would override your own denies; `git setup-cli run copilot ITEM` passes allows as flags";

export const isHooked = ({ effect }: Rule): boolean => effect !== 'allow';

function scaffolding(snapshot: Snapshot): Wanted[] {
  const { node, root, platform } = snapshot;
  const content = String(snapshot.disk.read(snapshot.program(PROGRAM)));
  const handler = handlerOf([node, locate(snapshot, PROGRAM_FILE), locate(snapshot, RULES_FILE), root], platform);
  return [
    { file: PROGRAM_FILE, kind: 'whole', path: [], value: digest(content), content, reason: "the hook's program" },
    { file: HOOK_FILE, kind: 'member', path: ['version'], value: 1, reason: "the version of Copilot's hook format" },
    { file: HOOK_FILE, kind: 'element', path: HOOK_LIST, value: handler, reason: 'checks each call against the rules' },
  ];
}

export function translate(policy: Policy, snapshot: Snapshot): Translation {
  const allows = policy.rules.filter((rule) => !isHooked(rule)).map((rule) => notEnforced(rule, NO_ALLOWS));
  const skipped = [...leftToRun(policy, 'copilot'), ...allows];
  const entries = policy.rules.filter(isHooked).map(
    (rule): Wanted => ({
      file: RULES_FILE,
      kind: 'element',
      path: [rule.effect, rule.tool],
      value: storedPattern(rule),
      rule,
    }),
  );
  if (entries.length === 0) return { entries, notEnforced: skipped, notes: [] };
  return { entries: [...scaffolding(snapshot), ...entries], notEnforced: skipped, notes: [REACH, SPELLINGS] };
}
