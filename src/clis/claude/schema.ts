import type { SyntaxProblem } from '../../basics/errors.ts';
import type { JsonDocument, KeyPath } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import { EFFECTS } from '../../model/rule.ts';
import { didYouMean } from '../../text/suggest.ts';

interface Shape {
  /** Completes "it must be ...". */
  wanted: string;
  fits(value: Json): boolean;
  words?: string[];
}

const isText = (value: Json | undefined): value is string => typeof value === 'string';
const TEXT: Shape = { wanted: 'a string', fits: isText };
const FLAG: Shape = { wanted: 'true or false', fits: (value) => typeof value === 'boolean' };
const NUMBER: Shape = { wanted: 'a number', fits: (value) => typeof value === 'number' };
const OBJECT: Shape = { wanted: 'an object', fits: isObject };
const LIST: Shape = { wanted: 'a list', fits: Array.isArray };
const TEXTS: Shape = { wanted: 'a list of strings', fits: (value) => Array.isArray(value) && value.every(isText) };
const DAYS: Shape = { wanted: 'a whole number above 0', fits: (value) => Number.isInteger(value) && Number(value) > 0 };
const COMMAND: Shape = {
  wanted: 'an object with "type": "command" and a "command" string',
  fits: (value) => isObject(value) && value.type === 'command' && isText(value.command),
};
const oneOf = (...words: string[]): Shape => ({
  wanted: words.length > 1 ? `one of ${words.join(', ')}` : `"${words[0]}"`,
  fits: (value) => isText(value) && words.includes(value),
  words,
});

/** The keys whose wrong value makes Claude Code drop the whole file. It tolerates a wrong value for many others. */
export const voidingKeys = (): [Shape, string][] => [
  [OBJECT, 'permissions env worktree sandbox enabledPlugins modelOverrides skillOverrides spinnerVerbs pluginConfigs'],
  [OBJECT, 'remote voice autoMode'],
  [LIST, `${EFFECTS.map((effect) => `permissions.${effect}`).join(' ')} sshConfigs`],
  [
    oneOf('default', 'manual', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions', 'auto'),
    'permissions.defaultMode',
  ],
  [oneOf('disable'), 'permissions.disableBypassPermissionsMode permissions.disableAutoMode'],
  [oneOf('bash', 'powershell'), 'defaultShell'],
  [oneOf('latest', 'stable', 'rc'), 'autoUpdatesChannel'],
  [oneOf('default', 'fullscreen'), 'tui'],
  [TEXTS, 'permissions.additionalDirectories fallbackModel availableModels allowedHttpHookUrls httpHookAllowedEnvVars'],
  [TEXTS, 'companyAnnouncements claudeMdExcludes'],
  [TEXT, '$schema model apiKeyHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh otelHeadersHelper outputStyle'],
  [TEXT, 'prUrlTemplate language advisorModel agent minimumVersion plansDirectory autoMemoryDirectory'],
  [FLAG, 'permissions.blockReadsOutsideWorkingDirectories respectGitignore includeCoAuthoredBy includeGitInstructions'],
  [FLAG, 'disableAllHooks spinnerTipsEnabled syntaxHighlightingDisabled fastMode verbose'],
  [FLAG, 'terminalTitleFromRename alwaysThinkingEnabled promptSuggestionEnabled awaySummaryEnabled voiceEnabled'],
  [FLAG, 'showClearContextOnPlanAccept prefersReducedMotion autoMemoryEnabled autoDreamEnabled showThinkingSummaries'],
  [FLAG, 'autoCompactEnabled showTurnDuration terminalProgressBarEnabled'],
  [{ ...FLAG, fits: (value) => value === null || FLAG.fits(value) }, 'enableAllProjectMcpServers'],
  [NUMBER, 'feedbackSurveyRate'],
  [DAYS, 'cleanupPeriodDays'],
  [COMMAND, 'statusLine fileSuggestion'],
];

interface Misfit {
  path: KeyPath;
  wanted: string;
  hint?: string;
}

function* keyMisfits(settings: JsonObject): Generator<Misfit> {
  const present = Object.keys(settings);
  for (const [{ fits, wanted, words }, keys] of voidingKeys()) {
    if (!present.some((key) => keys.includes(key))) continue;
    for (const path of keys.split(' ').map((key) => key.split('.'))) {
      const value = valueAt(settings, path);
      if (value === undefined || fits(value)) continue;
      yield { path, wanted, hint: words && isText(value) ? didYouMean(value, words) : '' };
    }
  }
}

/** The field that each type of hook cannot do without. */
const HOOK_NEEDS: Record<string, string> = { command: 'command', prompt: 'prompt', agent: 'prompt', http: 'url' };

/** A broken hook of most events is only skipped. For one that guards calls, Claude Code drops the file. */
function* hookMisfits(settings: Json): Generator<Misfit> {
  const event = ['hooks', 'PreToolUse'];
  const groups = valueAt(settings, event) ?? [];
  if (!Array.isArray(groups)) return yield { path: event, wanted: 'a list' };
  for (const [index, group] of groups.entries()) {
    const at = [...event, index];
    if (!isObject(group) || !Array.isArray(group.hooks))
      return yield { path: at, wanted: 'an object with a "hooks" list' };
    if (group.matcher !== undefined && !isText(group.matcher)) yield { path: [...at, 'matcher'], wanted: 'a string' };
    for (const [place, hook] of group.hooks.entries()) {
      const path = [...at, 'hooks', place];
      if (!isObject(hook) || !isText(hook.type)) return yield { path, wanted: 'an object with a "type"' };
      const needed = valueAt(HOOK_NEEDS, [hook.type]);
      if (isText(needed) && !isText(hook[needed])) yield { path: [...path, needed], wanted: 'a string' };
      if (hook.if !== undefined && !isText(hook.if)) yield { path: [...path, 'if'], wanted: 'one rule, as a string' };
    }
  }
}

/** Why Claude Code ignores this whole file, its deny rules included. Undefined if it reads it. */
export function whyInert({ value, problem, lineOf }: JsonDocument): SyntaxProblem | undefined {
  if (problem || value === undefined) return problem;
  if (!isObject(value)) return { line: lineOf([]), cause: 'a top level that is not an object', fix: 'Make it {...}.' };
  const [misfit] = [...keyMisfits(value), ...hookMisfits(value)];
  if (!misfit) return undefined;
  const key = misfit.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
  return {
    line: lineOf(misfit.path),
    cause: `a wrong value for "${key.slice(1)}"`,
    fix: `Make it ${misfit.wanted}, or remove it.${misfit.hint ?? ''}`,
  };
}
