import type { Writing } from '../../model/outcome.ts';
import type { Policy } from '../../model/policy.ts';
import { leftToRun, outcomeWith } from '../common/outcomes.ts';

const NO_RULES = 'Copilot has no file for rules';
const NO_ALLOWS =
  "a hook's allow would override your own denies; `git setup-cli run copilot ITEM` passes allows as flags";
const DENY_FLAGS =
  'An approved ask overrides --deny-tool, so with that flag start Copilot through `git setup-cli run copilot`.';

/** Nothing is written: the asks and denies live only in the hook. */
export const write = (policy: Policy): Writing => ({
  outcomes: policy.rules.map((rule) => outcomeWith(rule, [], rule.effect === 'allow' ? NO_ALLOWS : NO_RULES)),
  settings: [],
  skipped: leftToRun(policy, 'copilot'),
  notes: policy.rules.some(({ effect, standsIn }) => effect === 'ask' && !standsIn) ? [DENY_FLAGS] : [],
});
