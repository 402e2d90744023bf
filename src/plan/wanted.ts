import { distinct } from '../basics/collections.ts';
import { type Cli, isWritten, type WrittenCli } from '../clis/cli.ts';
import { settingGaps } from '../clis/common/outcomes.ts';
import { CLI_NAMES } from '../clis/index.ts';
import { identity } from '../documents/json.ts';
import { notEnforced, ruleKey } from '../engine/rules/text.ts';
import { scriptsOf } from '../engine/scripts.ts';
import type { Entry } from '../model/entry.ts';
import type { Item } from '../model/item.ts';
import type { Outcome, Wanted, Writing } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { NotEnforced, Policy } from '../model/policy.ts';
import type { Rule } from '../model/rule.ts';
import { HOOKS, isHookRule } from '../policy/item.ts';
import { nativeForms } from '../policy/native-forms.ts';
import { isConsent } from '../policy/protect.ts';
import { needsHook, obstaclesBeyondTrust, readinessOf, wantsHook } from './readiness.ts';

/** One item in one CLI's terms. */
export interface Translation {
  entries: Wanted[];
  /** One for each rule of the item. */
  outcomes: Outcome[];
  notEnforced: NotEnforced[];
  notes: string[];
  cautions: string[];
}

/** Why a CLI is not even asked to hold a rule. */
export function objectionTo(rule: Rule, cli: Cli): string | undefined {
  if ((rule.cli ?? cli.name) !== cli.name) return `only ${rule.cli} has such a rule`;
  return cli.noScriptGrants && scriptsOf([rule]).length > 0 ? cli.noScriptGrants : undefined;
}

/** For a CLI that matches first words only, the words after which our command can consent. */
const CONSENTING_WORDS = [...CLI_NAMES, 'all', 'sync', 'run', '--yes'];

/** What a CLI is asked to hold in place of a rule. */
function formsFor(rule: Rule, cli: Cli, hooked: boolean): Rule[] {
  if (!isConsent(rule) || !isWritten(cli) || !cli.prefixesOnly) return nativeForms(rule, hooked);
  const [start = '', ...rest] = rule.pattern.split(' *');
  return rest.length > 1 ? [] : CONSENTING_WORDS.map((word) => ({ ...rule, pattern: `${start} ${word} *` }));
}

export const UNGUARDED = 'without the hook, any code could run along with the command';
const UNSPELLED = 'without the hook, only the plainest spellings and the usual names are covered';

/** A policy as a CLI is handed it for a snippet or for one run. */
export function policyFor(cli: Cli, policy: Policy, hooked: boolean): { policy: Policy; notEnforced: NotEnforced[] } {
  const judged = policy.rules.map((rule) => ({ rule, why: objectionTo(rule, cli) }));
  const kept = judged.flatMap(({ rule, why }) => (why ? [] : rule));
  const unspelled = hooked ? [] : kept.filter(({ tool, unless }) => tool === 'action' || unless);
  return {
    policy: {
      ...policy,
      rules: distinct(
        kept.flatMap((rule) => formsFor(rule, cli, hooked)),
        ruleKey,
      ),
    },
    notEnforced: [
      ...judged.flatMap(({ rule, why }) => (why ? notEnforced(rule, why) : [])),
      ...unspelled.map((rule) => notEnforced(rule, UNSPELLED)),
    ],
  };
}

/** A rule's outcome, from those of its forms. */
function joined(rule: Rule, parts: Outcome[]): Outcome {
  if (parts[0]?.rule === rule) return parts[0];
  const entries = parts.flatMap((part) => part.entries);
  return { rule, entries, status: entries.length > 0 ? 'partial' : 'dropped', why: UNSPELLED };
}

const droppedAll = (policy: Policy, why: string): Writing => ({
  outcomes: policy.rules.map((rule) => ({ rule, status: 'dropped', entries: [], why })),
  settings: [],
  skipped: settingGaps(policy, why),
  notes: [],
});

export function translateItem(cli: WrittenCli, item: Item, snapshot: Snapshot): Translation {
  const readiness = readinessOf(cli, snapshot);
  if (item.id === HOOKS) {
    const entries = readiness.canDeclare ? cli.hook.entries(snapshot) : [];
    const notes = entries.flatMap(({ kind, file, reason }) =>
      kind === 'lines' ? `An entry in ${file} ${reason}.` : [],
    );
    return { entries, outcomes: [], notEnforced: [], notes, cautions: [] };
  }
  const obstacles = obstaclesBeyondTrust(readiness);
  const runs = !item.noHooks && obstacles.length === 0;
  // A hook that only waits for approval is one step from running, and what is written should not change with that step.
  const hooked = !item.noHooks && obstacles.every(({ cause }) => cause === 'unapproved');
  const judged = item.policy.rules.map((rule) => {
    const unguarded = !runs && needsHook(cli, rule) && UNGUARDED;
    const why = objectionTo(rule, cli) ?? unguarded;
    return { rule, why, forms: why ? [] : formsFor(rule, cli, hooked) };
  });
  const policy = { ...item.policy, rules: judged.flatMap(({ forms }) => forms) };
  const writing = readiness.noRules
    ? droppedAll(policy, readiness.noRules.message.replace(/\.$/, ''))
    : cli.write(policy, snapshot);

  let done = 0;
  const outcomes = judged.map(({ rule, why, forms }): Outcome => {
    done += forms.length;
    const outcome = why
      ? { rule, status: 'dropped' as const, entries: [], why }
      : joined(rule, writing.outcomes.slice(done - forms.length, done));
    return outcome.status !== 'native' && runs && isHookRule(rule) ? { ...outcome, status: 'hook' } : outcome;
  });
  // The asks on our own command come with an item's rules, never alone.
  const isIdle =
    outcomes.length > 0 &&
    outcomes.every(({ rule, entries }) => entries.length === 0 || isConsent(rule)) &&
    !wantsHook(cli, item) &&
    policy.directories.length === 0 &&
    !policy.mode &&
    !policy.sandbox;
  const missed = outcomes.filter(
    ({ rule, status }) => !rule.standsIn && (status === 'dropped' || status === 'partial'),
  );
  return {
    entries: isIdle ? [] : [...writing.settings, ...outcomes.flatMap(({ entries }) => entries)],
    outcomes,
    notEnforced: [...writing.skipped, ...missed.map(({ rule, why = '' }) => notEnforced(rule, why))],
    notes: writing.notes,
    cautions: writing.cautions ?? [],
  };
}

/** Equal for entries that mean the same to this CLI. */
export const entryKey = ({ canonical }: WrittenCli, { file, kind, path, value }: Entry): string =>
  `${file}\0${path.join('\0')}\0${identity(canonical && kind === 'element' && typeof value === 'string' ? canonical(value) : value)}`;

const words = (text: string): string => `/${text}/`.replace(/\W+/g, '/').toLowerCase();

/** Whether a move of the repository could break these entries. Punctuation is ignored: each CLI quotes a path its own way. */
export function spellsRoot(entries: Entry[], root: string): boolean {
  const wanted = words(root);
  const longest = wanted.split('/').reduce((a, b) => (b.length > a.length ? b : a));
  const text = JSON.stringify(entries.map(({ path, value }) => [path, value]));
  return text.toLowerCase().includes(longest) && words(text).includes(wanted);
}
