import { membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Layer } from '../common/settings-file.ts';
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

function unreadIn(layer: Layer, { place, settings }: GeminiConfig): Finding[] {
  const { file, value, lineOf, scope } = layer;
  const keys = Object.entries(UNREAD_KEYS).flatMap(([name, current]): Finding[] => {
    const path = name.split('.');
    const isMoot =
      [undefined, false, 'default'].includes(valueAt(value, path) as string) ||
      valueAt(value, current.split('.')) !== undefined;
    const detail = 'Gemini CLI does not read this key.';
    const remedy =
      current === 'tools.exclude'
        ? moving(layer, name, current)
        : valueAt(value, path) === 'yolo'
          ? 'Remove it. Gemini CLI takes yolo only from its command line.'
          : `Move it to ${current}.`;
    return isMoot ? [] : [{ code: 'legacy-key', name, detail, remedy, file, line: lineOf(path) }];
  });
  const ignored = settings
    .filter((setting) => setting.file === file && setting.skipped?.cause === 'unread')
    .map(({ kind, key, value, skipped, line }): Finding => {
      const remedy = kind === 'hook' ? 'Correct the hook, or remove it.' : 'Remove it.';
      return {
        code: kind === 'hook' ? 'not-read' : 'risky-mode',
        name: `${key}: ${value}`,
        detail: `${skipped?.why}.`,
        remedy,
        file,
        line: line(),
      };
    });
  // A user's list serves every project, so a relative path in it need not be in this one.
  const paths = scope === 'shared' ? stringsIn(valueAt(value, ['policyPaths'])) : [];
  const empty = paths.flatMap((name, index): Finding[] => {
    if (name === POLICY || /^[~$%]/.test(name) || policyFilesAt(place, resolvePath(place, name)).length > 0) return [];
    const detail = 'This policy path holds no .toml file, and Gemini CLI passes over it without a word.';
    return [
      {
        code: 'not-read',
        name,
        detail,
        remedy: 'Correct the path, or remove it.',
        file,
        line: lineOf(['policyPaths', index]),
      },
    ];
  });
  // Such as "terminal.denyList", from another tool. A key with a dot in it is never read either.
  const foreign = membersOf(value).flatMap(([name, list]): Finding[] => {
    if (
      !/den(?:y|ied)|block|disallow|forbid|^tools\.(?:exclude|allowed|core)$/i.test(name) ||
      stringsIn(list).length === 0 ||
      !Array.isArray(list)
    )
      return [];
    const remedy = 'Put these in a policy file that policyPaths names, or apply them with --allow or --deny.';
    return [
      { code: 'not-read', name, detail: 'Gemini CLI does not read this key.', remedy, file, line: lineOf([name]) },
    ];
  });
  return [...keys, ...foreign, ...ignored, ...empty];
}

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
          return {
            code: 'not-read',
            name,
            detail,
            remedy: 'Use commandPrefix, commandRegex, argsPattern, mcpName or modes.',
            file,
            line,
          };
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
  return lost ? [{ code: 'rule-lapses', name: lost.text, detail, remedy, file: lost.file, line: lost.line() }] : [];
}

const lapsedAsks = (theirs: GeminiRule[], config: GeminiConfig): Finding[] =>
  theirs.flatMap((rule): Finding[] => {
    const named = rule.meaning.filter(({ pattern }) => pattern !== '');
    const why = named.map((ask) => whyAskLapses(ask, config, namesServer(rule))).find(Boolean);
    const [detail, remedy] = [
      `This ask does not prompt: ${why}.`,
      "Remove that, and allow the server's other tools by mcpName.",
    ];
    return why ? [{ code: 'rule-lapses', name: rule.text, detail, remedy, file: rule.file, line: rule.line() }] : [];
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
    ...config.seenLayers.flatMap((layer) => unreadIn(layer, config)),
    ...strayKeys(config),
    ...replacedOnTrust(config),
    ...lapsedAsks(theirs, config),
    ...outranking(live.filter(isOurs), theirs),
  ];
}
