import { join } from 'node:path';
import { Refusal, refusalIn } from '../../basics/errors.ts';
import { targetsOf, type WrittenCli } from '../../clis/cli.ts';
import { CLI_NAMES, loadSettingsFormat } from '../../clis/index.ts';
import { anchorsOf, matcherFor } from '../../engine/rules/matches.ts';
import { ruleText } from '../../engine/rules/text.ts';
import type { NativeRule, Setting } from '../../model/config.ts';
import { MODE_LOOSENESS } from '../../model/policy.ts';
import { EFFECTS, type Rule } from '../../model/rule.ts';
import { bare, without } from '../../policy/except.ts';
import { readPolicyFile } from '../../policy/formats/index.ts';
import { TEAM_POLICY } from '../../policy/item.ts';
import { nativeForms } from '../../policy/native-forms.ts';
import { PRESETS } from '../../policy/presets.ts';
import { aboutFile, type Difference, type Pair } from './change.ts';
import { placeIn, type Revision, ROOT } from './revision.ts';
import type { Side } from './rule-edits.ts';
import { compareRules } from './rules.ts';
import { compareSettings } from './settings.ts';

const FILE = join(ROOT, TEAM_POLICY);

interface TeamPolicy {
  rules: NativeRule[];
  settings: Setting[];
  clis?: string[];
  /** The first line that holds one of these texts, comments aside. */
  lineWith(...texts: string[]): number;
}

const NONE: TeamPolicy = { rules: [], settings: [], lineWith: () => 1 };

async function readTeamPolicy(revision: Revision): Promise<TeamPolicy> {
  const { disk, home } = placeIn(revision);
  const bytes = disk.read(FILE);
  if (!bytes) return NONE;
  const context = { presets: Object.keys(PRESETS), clis: CLI_NAMES, root: ROOT, home, disk };
  const policy = await readPolicyFile(bytes, TEAM_POLICY, context, [loadSettingsFormat]);
  const lines = bytes
    .toString()
    .split('\n')
    .map((line) => line.replace(/^\s*#.*/, ''));
  const lineWith = (...texts: string[]): number =>
    texts.map((text) => lines.findIndex((line) => line.includes(text)) + 1).find(Boolean) ?? 1;
  const source = (...texts: string[]) => ({ scope: 'shared' as const, file: FILE, line: () => lineWith(...texts) });
  const native = (rule: Rule, ...texts: string[]): NativeRule => ({
    ...source(...texts),
    effect: rule.effect,
    text: ruleText(rule),
    // An action's plain spellings give its examples.
    meaning: rule.tool === 'action' ? [rule, ...nativeForms(rule, true)] : [rule],
    precedence: EFFECTS.indexOf(rule.effect),
  });
  const { mode, directories, presets, except = [], rules, clis } = policy;
  const ofPresets = presets.flatMap((name) =>
    without(PRESETS[name]?.rules() ?? [], except)
      .filter(({ standsIn }) => !standsIn)
      .map((rule) => native(rule, ...(rule.except ?? []), name)),
  );
  return {
    rules: [
      ...ofPresets,
      ...rules.map((rule) => native(rule, ruleText(rule), `(${bare(rule.pattern)}`, bare(rule.pattern))),
    ],
    settings: [
      ...directories.map((value): Setting => ({ ...source(value), kind: 'folder', key: 'directories', value })),
      ...(mode
        ? [{ ...source('mode:'), kind: 'mode' as const, key: 'mode', value: mode, looseness: MODE_LOOSENESS[mode] }]
        : []),
    ],
    clis,
    lineWith,
  };
}

/** In a policy the strictest rule wins, and what none names is left to each CLI. */
const sideOf = ({ rules }: TeamPolicy, revision: Revision): Side => ({
  rules,
  judge(call) {
    const matches = matcherFor(call, anchorsOf(placeIn(revision)));
    const [winner] = rules.filter(({ meaning }) => meaning.some(matches)).sort((a, b) => b.precedence - a.precedence);
    return { outcome: winner?.effect ?? 'unlisted', deciding: winner ? [winner] : [] };
  },
});

const has = ({ clis }: TeamPolicy, name: string): boolean => clis?.includes(name) ?? true;
const limits = ({ rules, settings }: TeamPolicy): boolean =>
  rules.some(({ effect }) => effect !== 'allow') || settings.some(({ looseness = 1 }) => looseness < 0);
const grants = ({ rules, settings }: TeamPolicy): boolean =>
  rules.some(({ effect }) => effect === 'allow') || settings.some(({ looseness = 1 }) => looseness > 0);

/** A pull overwrites the untracked file that holds the policy in each clone, and we write to no tracked one. */
function newlyTracked(policy: TeamPolicy, clis: WrittenCli[], [base, head]: Pair<Revision>): Difference[] {
  return clis
    .filter(({ name }) => limits(policy) && has(policy, name))
    .flatMap((cli) =>
      targetsOf(cli)
        .filter(({ file }) => head.tree.kindOf(file) && !base.tree.kindOf(file))
        .map(({ file }) =>
          aboutFile(file, `is now tracked, so it replaces what the policy put there for ${cli.title}`),
        ),
    );
}

/** A CLI that leaves the list loses the asks and denies, and one that joins it gets the allows. */
function compareClis(old: TeamPolicy, now: TeamPolicy, clis: WrittenCli[]): Difference[] {
  return [false, true].flatMap((joins) => {
    const names = clis.map(({ name }) => name).filter((name) => has(now, name) === joins && has(old, name) !== joins);
    if (names.length === 0 || !(joins ? limits(now) || grants(now) : limits(old) || grants(old))) return [];
    return {
      direction: (joins ? grants(now) : limits(old)) ? 'looser' : 'stricter',
      kind: 'setting',
      subject: 'clis',
      what: `${joins ? 'now gives the policy to' : 'no longer gives the policy to'} ${names.join(', ')}`,
      file: FILE,
      line: now.lineWith('clis:'),
    };
  });
}

/** `clis` holds every CLI that a policy can be applied for. */
export async function compareTeamPolicy([base, head]: Pair<Revision>, clis: WrittenCli[]): Promise<Difference[]> {
  const attempt = (revision: Revision): Promise<TeamPolicy | Refusal> => readTeamPolicy(revision).catch(refusalIn);
  const [earlier, now] = await Promise.all([attempt(base), attempt(head)]);
  if (now instanceof Refusal) {
    if (earlier instanceof Refusal && earlier.message === now.message) return [];
    const what = `cannot be applied: ${now.message}`;
    return [aboutFile(TEAM_POLICY, what, { unjudged: true })];
  }
  const old = earlier instanceof Refusal ? NONE : earlier;
  const place = placeIn(head);
  return [
    ...compareRules(sideOf(old, base), sideOf(now, head), anchorsOf(place)).differences,
    ...compareSettings({ ...old, place }, { ...now, place }),
    ...(old === NONE || now === NONE ? [] : compareClis(old, now, clis)),
    ...newlyTracked(old, clis, [base, head]),
  ];
}
