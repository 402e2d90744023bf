import { addTo, joined } from '../../../basics/collections.ts';
import { once, remembering } from '../../../basics/remembering.ts';
import { valueAt } from '../../../documents/json-value.ts';
import type { Config, NativeRule, ReadOptions, Skipped } from '../../../model/config.ts';
import type { Place } from '../../../model/place.ts';
import { EFFECTS, type Effect, type Rule } from '../../../model/rule.ts';
import { serversIn } from '../../common/declared-programs.ts';
import { fileOf } from '../../common/settings-file.ts';
import { whyDead } from '../dead/index.ts';
import type { WrittenRule } from '../dead/target.ts';
import { type ClaudeLayer, isTrusted, type LayerRule, lineOfRule, readLayers, unreadLayers } from '../layers.ts';
import { sandboxIsOn } from '../match/bash/sandbox.ts';
import { contextOf, type MatchContext } from '../match/context.ts';
import { pathSegments } from '../match/path-pattern.ts';
import { parseRule } from '../rule.ts';
import { bindsInSandbox } from '../write/paths.ts';
import { meaningOf } from './meaning.ts';
import { modeOf } from './mode.ts';
import { mcpFiles, settingsOf, untrusted } from './settings.ts';

export interface ClaudeConfig extends Config {
  /** The files that a run from here reads, strongest first. */
  layers: ClaudeLayer[];
  context: MatchContext;
  nativeOf(rule: LayerRule): NativeRule;
  /** Nothing names a mode, so an interactive run starts in auto. */
  startsInAuto: boolean;
}

const OVERRULED: Skipped = { cause: 'overruled', why: 'managed settings let only their own rules count' };

type Reading = Pick<NativeRule, 'dead' | 'meaning' | 'partial'>;

const isException = (text: string): boolean => text.startsWith('(!', 4) && /^(?:Edit|Read)/.test(text);

function spellingMeans(rule: WrittenRule, place: Place): Rule[] {
  const { meaning, partial } = meaningOf(rule, parseRule(rule.text, rule.list), place);
  return partial ? [{ effect: rule.list, tool: 'native', cli: 'claude', pattern: rule.text }] : meaning;
}

function readingOf(rule: WrittenRule, place: Place): Reading {
  const parsed = parseRule(rule.text, rule.list);
  const dead = whyDead(rule, parsed, place);
  if (!dead && !parsed.malformed && !isException(rule.text)) return meaningOf(rule, parsed, place);
  const meant = dead?.spellings?.flatMap((text) => spellingMeans({ ...rule, text }, place));
  return { meaning: [], dead: dead && { ...dead, meant } };
}

/** A rule on commands means the same in every file and folder, so it is read once however many of those hold it. */
const commandReadings = remembering((_: Effect) => new Map<string, Reading>());

function nativeRule(rule: LayerRule, place: Place): NativeRule {
  const { text, list, index, layer } = rule;
  const known = commandReadings(list);
  let reading = known.get(text);
  if (!reading) {
    reading = readingOf(rule, place);
    if (text.startsWith('Bash(')) known.set(text, reading);
  }
  return {
    scope: layer.scope,
    file: layer.file,
    line: () => lineOfRule(rule),
    skipped: layer.skipped ?? (layer.overruled ? OVERRULED : list === 'allow' ? untrusted(layer) : undefined),
    effect: list,
    text,
    precedence: EFFECTS.indexOf(list),
    address: isException(text) ? undefined : { kind: 'element', path: ['permissions', list], value: text, index },
    dead: reading.dead,
    meaning: reading.meaning,
    partial: reading.partial,
  };
}

const LEGACY_KEY = 'allowed_bash_prefixes';

/** A list of commands that other tools have written here, and that Claude Code has never read. */
const legacyRules = ({ scope, file, lineOf, value: settings }: ClaudeLayer): NativeRule[] =>
  [[LEGACY_KEY], ['permissions', LEGACY_KEY]].flatMap((path) => {
    const value = valueAt(settings, path);
    if (value === undefined) return [];
    return {
      scope,
      file,
      line: () => lineOf(path),
      effect: 'allow',
      text: LEGACY_KEY,
      meaning: [],
      precedence: 0,
      address: { kind: 'member', path, value },
      dead: { why: 'Claude Code does not read this key' },
    };
  });

/** A `!` rule takes paths back from the relative rules before it in its list. */
function markExceptions(rules: NativeRule[]): void {
  const spared = new Map<string, string[]>();
  for (const rule of rules.toReversed()) {
    const [, tool, start, path = ''] = /^(Edit|Read)\((!|~?\/)?(.*)\)$/s.exec(rule.text) ?? [];
    const key = `${rule.effect} ${tool}`;
    const unless = spared.get(key);
    if (start === '!') addTo(spared, key, pathSegments(`!${path}`, rule.effect).segments.join('/'));
    if (start || !unless) continue;
    // Nothing inside a matched folder can be taken back, and a neutral allow spares nothing.
    if (rule.effect === 'allow' || rule.meaning.some(({ pattern }) => pattern.endsWith('/**'))) rule.partial = true;
    else rule.meaning = rule.meaning.map((meaning) => ({ ...meaning, unless: [...unless] }));
  }
}

function markSandboxed(rules: NativeRule[]): void {
  for (const rule of rules.filter(({ effect }) => effect === 'deny')) {
    const [, tool, path] = /^(Edit|Read)\((.+)\)$/s.exec(rule.text) ?? [];
    // There a bare name such as `.env` is only the copy in the start folder.
    if (tool && path && bindsInSandbox(tool, path)) rule.sandboxReach = path.includes('**/') ? 2 : 1;
  }
}

export function read(place: Place, options: ReadOptions = {}): ClaudeConfig {
  const layers = readLayers(place, options);
  // The file may hold the rule that decides, so any answer would be a guess.
  for (const { unreadable } of layers) if (unreadable) throw unreadable;
  const files = [...layers, ...unreadLayers(place, layers)];
  const nativeOf = remembering((rule: LayerRule) => nativeRule(rule, place));
  const rulesIn = (layer: ClaudeLayer): NativeRule[] => {
    const rules = layer.rules.map(nativeOf);
    if (rules.some(({ text }) => isException(text))) markExceptions(rules);
    if (sandboxIsOn(layers)) markSandboxed(rules);
    return rules;
  };
  const rules = once(() => joined([...files.map(rulesIn), ...layers.map(legacyRules)]));
  const { mode, source, isUnset } = modeOf(options.mode, layers, place);
  const servers = mcpFiles(place);
  const settings = once(() => [
    ...files.flatMap((layer) => settingsOf(layer, place)),
    ...servers.flatMap((file) => serversIn(file, ['mcpServers'])),
  ]);
  const context = once(() => contextOf(layers, place, mode));
  const trusted = once(() => options.trusted || isTrusted(place));
  return {
    cli: 'claude',
    place,
    files: [...files, ...servers].map(fileOf),
    // A verdict needs the meaning of one rule at most.
    get rules() {
      return rules();
    },
    get settings() {
      return settings();
    },
    // The file that says so can be very large, and few callers ask.
    get trusted() {
      return trusted();
    },
    mode: { name: mode, source },
    layers,
    get context() {
      return context();
    },
    nativeOf,
    startsInAuto: isUnset === true,
  };
}
