import { elementsOf, membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { findingOnKey, type Layer } from '../common/settings-file.ts';
import type { GeminiConfig, GeminiRule } from './config.ts';
import { POLICY, resolvePath, SETTINGS, USER_POLICIES } from './files.ts';
import { namesServer, whyAskLapses } from './mcp-asks.ts';
import { FIELDS, policyFilesAt } from './policy-file.ts';
import { rivalFinder, standingAt } from './priority.ts';
import { read } from './read.ts';
import { moving } from './settings-rules.ts';

/** Keys that protect nothing, with what Gemini CLI reads in their place. Unread lists of rules are skipped rules. */
const UNREAD_KEYS: Record<string, string> = {
  sandbox: 'tools.sandbox',
  'tools.toolSandboxing': 'security.toolSandboxing',
  folderTrust: 'security.folderTrust.enabled',
  'general.approvalMode': 'general.defaultApprovalMode',
  approvalMode: 'general.defaultApprovalMode',
  'permissions.defaultMode': 'general.defaultApprovalMode',
  'tools.excluded': 'tools.exclude',
  'tools.excludeTools': 'tools.exclude',
  'tools.disabled': 'tools.exclude',
  'tools.blocked': 'tools.exclude',
};

const NOT_READ = 'Gemini CLI does not read this key.';

const misplacedKeys = (layer: Layer): Finding[] =>
  Object.entries(UNREAD_KEYS).flatMap(([name, current]) => {
    const [given, proper] = [name, current].map((key) => valueAt(layer.value, key.split('.')));
    if (given === undefined || given === false || given === 'default' || proper !== undefined) return [];
    const move =
      given === 'yolo' ? 'Remove it. Gemini CLI takes yolo only from its command line.' : `Move it to ${current}.`;
    const remedy = current === 'tools.exclude' ? moving(layer, name, current) : move;
    return findingOnKey(layer, name.split('.'), 'legacy-key', NOT_READ, remedy);
  });

/** Such as "terminal.denyList", from another tool. A key with a dot in it is never read either. */
const FOREIGN_LIST = /den(?:y|ied)|block|disallow|forbid|^tools\.(?:exclude|allowed|core)$/i;

const foreignLists = (layer: Layer): Finding[] =>
  membersOf(layer.value).flatMap(([name, list]) => {
    if (!FOREIGN_LIST.test(name) || stringsIn(elementsOf(list)).length === 0) return [];
    const remedy = 'Put these in a policy file that policyPaths names, or apply them with --allow or --deny.';
    return findingOnKey(layer, [name], 'not-read', NOT_READ, remedy);
  });

const unreadSettings = (layer: Layer, { settings }: GeminiConfig): Finding[] =>
  settings.flatMap(({ kind, key, value, skipped, file, line }) => {
    if (file !== layer.file || skipped?.cause !== 'unread') return [];
    const code = kind === 'hook' ? 'not-read' : 'risky-mode';
    const remedy = kind === 'hook' ? 'Correct the hook, or remove it.' : 'Remove it.';
    return { code, name: `${key}: ${value}`, detail: `${skipped.why}.`, remedy, file, line: line() };
  });

/** A user's list serves every project, so a relative path in it need not be in this one. */
const emptyPolicyPaths = (layer: Layer, { place }: GeminiConfig): Finding[] =>
  stringsIn(layer.scope === 'shared' && valueAt(layer.value, ['policyPaths'])).flatMap((name, index) => {
    if (name === POLICY || /^[~$%]/.test(name) || policyFilesAt(place, resolvePath(place, name)).length > 0) return [];
    const detail = 'This policy path holds no .toml file, and Gemini CLI passes over it without a word.';
    return {
      ...findingOnKey(layer, ['policyPaths', index], 'not-read', detail, 'Correct the path, or remove it.'),
      name,
    };
  });

/** A misspelt key is dropped, which leaves a wider rule, or no rule at all. */
const strayKeys = ({ policies }: GeminiConfig): Finding[] =>
  policies.flatMap(({ file, tables, strayKeys }): Finding[] => [
    ...(tables.length === 0 ? strayKeys.slice(0, 1) : strayKeys.filter((key) => /rule/i.test(key))).map(
      (name): Finding => {
        const detail = 'Gemini CLI reads only [[rule]] tables in a policy file.';
        return { code: 'not-read', name, detail, remedy: 'Start each rule with [[rule]].', file, line: 1 };
      },
    ),
    ...tables.flatMap(({ fields, line }) =>
      Object.keys(fields)
        .filter(
          (key) => !Object.hasOwn(FIELDS, key) && /command|arg|pattern|path|prefix|regex|mode|mcp|server/i.test(key),
        )
        .map((name): Finding => {
          const detail = 'Gemini CLI does not read this key, so the rule matches more than it says.';
          const remedy = 'Use commandPrefix, commandRegex, argsPattern, mcpName or modes.';
          return { code: 'not-read', name, detail, remedy, file, line };
        }),
    ),
  ]);

/** Once the folder is trusted, the user's rules show as skipped. This says so beforehand. */
function replacedOnTrust({ place, trusted, rules }: GeminiConfig): Finding[] {
  if (trusted || rules.every(({ skipped }) => skipped)) return [];
  const replaced = read(place, { trusted: true }).files.filter(({ skipped }) => skipped?.cause === 'overruled');
  const lost = rules.find(
    ({ file, effect, skipped }) => !skipped && effect !== 'allow' && replaced.some((one) => one.file === file),
  );
  const detail = `Once you trust this folder, its policyPaths will switch off your rules in ${USER_POLICIES}.`;
  const remedy = `Add "${USER_POLICIES}" to policyPaths in your own ~/${SETTINGS}.`;
  return lost ? [findingAt(lost, 'rule-lapses', detail, remedy)] : [];
}

const lapsedAsks = (theirs: GeminiRule[], config: GeminiConfig): Finding[] =>
  theirs.flatMap((rule): Finding[] => {
    const named = rule.meaning.filter(({ pattern }) => pattern !== '');
    const why = named.map((ask) => whyAskLapses(ask, config, namesServer(rule))).find(Boolean);
    const remedy = "Remove that, and allow the server's other tools by mcpName.";
    return why ? [findingAt(rule, 'rule-lapses', `This ask does not prompt: ${why}.`, remedy)] : [];
  });

/** The user may have added a stricter rule since, at a priority that one of ours is above. */
function outranking(ours: GeminiRule[], theirs: GeminiRule[]): Finding[] {
  if (theirs.length === 0) return [];
  const rivalsOf = rivalFinder(theirs.map((rule) => ({ rule, priority: rule.precedence })));
  return ours.flatMap(({ effect, meaning, precedence, text }): Finding[] => {
    const weakened = effect !== 'deny' && standingAt(precedence, effect, meaning.flatMap(rivalsOf)).weakens;
    if (!weakened) return [];
    const detail = `This ${effect} of ours outranks your ${weakened.effect} ${weakened.text}.`;
    const remedy = 'Run `git setup-cli sync`, which moves ours below it or takes ours out.';
    return [{ code: 'rule-void', name: text, detail, remedy, file: weakened.file, line: weakened.line() }];
  });
}

export function traps(config: GeminiConfig, snapshot: Snapshot): Finding[] {
  const { record, userRecord } = snapshot;
  const written = new Set([...record.entries, ...userRecord.entries].map(({ value }) => value));
  const live = config.rules.filter(({ skipped }) => !skipped);
  const isOurs = ({ address }: GeminiRule): boolean => address?.kind === 'lines' && written.has(address.value);
  const theirs = live.filter((rule) => !isOurs(rule));
  return [
    ...config.seenLayers.flatMap((layer) =>
      [misplacedKeys, foreignLists, unreadSettings, emptyPolicyPaths].flatMap((check) => check(layer, config)),
    ),
    ...strayKeys(config),
    ...replacedOnTrust(config),
    ...lapsedAsks(theirs, config),
    ...outranking(live.filter(isOurs), theirs),
  ];
}
