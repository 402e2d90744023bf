import { basename, extname, join } from 'node:path';
import type { SyntaxProblem } from '../../basics/errors.ts';
import { elementsOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { ConfigFile, NativeRule, Setting, Skipped, Source } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import { digest } from '../../text/digest.ts';
import { shellQuote } from '../../text/quote.ts';
import { type Meaning, withMeaning } from '../common/meaning.ts';
import { type Layer, skippedOver, sourceIn } from '../common/settings-file.ts';
import { type Folder, readIn, type TomlConfig } from './config.ts';
import { DECISIONS, type Pattern } from './starlark/prefix-rule.ts';
import { type RuleSource, type RulesFile, readRulesFile } from './starlark/rules-file.ts';

export interface CommandRule extends NativeRule {
  pattern: Pattern;
}

export interface RulesSource extends ConfigFile {
  problem?: SyntaxProblem;
}

export const DROPS_ALL = 'Codex drops every rule in every file';
/** Past this, alternatives are cut short, and the rule is partial. */
const MOST_MEANINGS = 500;
const SHELLS = ['bash', 'zsh', 'sh'];

const ruleLine = (pattern: Pattern, effect: Effect): string => {
  const list = (items: string[]): string => `[${items.join(', ')}]`;
  const words = pattern.map((choices) => choices.map((word) => JSON.stringify(word)));
  const shown = list(words.map((choices) => (choices.length === 1 ? (choices[0] ?? '') : list(choices))));
  return `prefix_rule(pattern=${shown}, decision="${{ allow: 'allow', ask: 'prompt', deny: 'forbidden' }[effect]}")`;
};

/** For a pattern with no alternatives. */
export const wordsLine = (words: string[], effect: Effect): string =>
  ruleLine(
    words.map((word) => [word]),
    effect,
  );

/** The script in `bash -lc SCRIPT`, which is how Codex remembers a line that it cannot split. */
export const scriptOf = ([shell = '', flag, script, ...rest]: string[]): string | undefined =>
  SHELLS.includes(basename(shell)) && (flag === '-lc' || flag === '-c') && rest.length === 0 ? script : undefined;

function meaningOf(pattern: Pattern, effect: Effect): Meaning {
  let [commands, partial]: [string[][], boolean] = [[[]], false];
  for (const choices of pattern) {
    partial = commands.length > 1 && commands.length * choices.length > MOST_MEANINGS;
    if (partial) break;
    commands = commands.flatMap((words) => choices.map((word) => [...words, word]));
  }
  const meaning = commands.map((words): Rule => {
    const text = scriptOf(words) ?? `${words.map(shellQuote).join(' ')} *`;
    // A neutral pattern cannot hold a literal star.
    return words.some((word) => word.includes('*'))
      ? { effect, tool: 'native', cli: 'codex', pattern: wordsLine(words, effect) }
      : { effect, tool: 'shell', pattern: text };
  });
  return partial ? { meaning, partial } : { meaning };
}

/** Words that were written as if Codex matched text: `["git push"]`, `["git", "push", "*"]`, `["curl", "|", "sh"]`. */
function whyDead(pattern: Pattern, effect: Effect): NativeRule['dead'] {
  const all = (index: number, test: RegExp): boolean => pattern.at(index)?.every((word) => test.test(word)) ?? false;
  const some = (test: RegExp): boolean => pattern.some((_, index) => all(index, test));
  const respelled = (why: string, fixed: Pattern): NativeRule['dead'] =>
    fixed.length === 0 || whyDead(fixed, effect)
      ? { why }
      : { why, spellings: [ruleLine(fixed, effect)], meant: meaningOf(fixed, effect).meaning };
  if (all(0, /^[\w.-]+ /) && pattern[0]?.length === 1) {
    const why = 'Codex compares whole words, and no program has that name';
    const wordsOf = (text: string): Pattern => text.match(/[^ ]+/g)?.map((word) => [word]) ?? [];
    if (!all(1, /^\w[\w.-]* /)) return respelled(why, [...pattern[0].flatMap(wordsOf), ...pattern.slice(1)]);
    // `["git push -f", "rm -rf"]` is meant as a list of commands.
    const each = pattern.flat().map((text) => respelled(why, wordsOf(text)));
    return effect !== 'allow' && each.every((one) => one?.spellings)
      ? { why, spellings: each.flatMap((one) => one?.spellings ?? []), meant: each.flatMap((one) => one?.meant ?? []) }
      : { why };
  }
  if (all(0, /^\w+=/)) return { why: 'Codex matches no rule against a line that sets a variable' };
  const noWildcards = 'Codex has no wildcards: it takes * for itself';
  if (all(-1, /^\*+$/)) return respelled(noWildcards, pattern.slice(0, -1));
  if (some(/^\*+$/) || all(0, /\*/)) return { why: noWildcards };
  return some(/^(?:\|\|?|&&|>>?)$/)
    ? { why: 'Codex matches one command at a time, with no operator or redirect' }
    : undefined;
}

const commandRule = (pattern: Pattern, effect: Effect, source: Source & Pick<NativeRule, 'address'>): CommandRule =>
  withMeaning(
    { ...source, effect, pattern, text: ruleLine(pattern, effect), precedence: EFFECTS.indexOf(effect) },
    () => {
      const dead = whyDead(pattern, effect);
      return dead ? { dead, meaning: [] } : meaningOf(pattern, effect);
    },
  );

/** `[rules] prefix_rules = [{ pattern = [{ token = "git" }, { any_of = ["push"] }], decision = "forbidden" }]` */
function requiredRules(layer: Layer): CommandRule[] {
  const path = ['rules', 'prefix_rules'];
  return elementsOf(valueAt(layer.value, path)).flatMap((rule, index) => {
    const effect = DECISIONS.get(valueAt(rule, ['decision']));
    const pattern = elementsOf(valueAt(rule, ['pattern'])).map((word) =>
      stringsIn(valueAt(word, ['token']) ?? valueAt(word, ['any_of'])),
    );
    return effect && pattern.length > 0 ? commandRule(pattern, effect, sourceIn(layer, [...path, index])) : [];
  });
}

function* filesIn(place: Place, folder: Folder): Generator<RulesSource & RulesFile & { bytes: Buffer }> {
  const { path, scope, skipped } = folder;
  for (const { name, kind } of place.disk.list(join(path, 'rules')).toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const file = join(path, 'rules', name);
    const bytes =
      kind !== 'folder' && extname(name) === '.rules' ? readIn(place, folder, join('rules', name)) : undefined;
    if (!bytes) continue;
    const read = readRulesFile(bytes);
    if (kind === 'link') {
      const why = 'Codex skips a rules file that is a link. Copy the file, or link the rules folder';
      yield { ...read, bytes, scope, file, skipped: { cause: 'unread', why }, problem: undefined };
    } else yield { ...read, bytes, scope, file, skipped: skippedOver(read.problem, DROPS_ALL) ?? skipped };
  }
}

export const noProxy = (config: TomlConfig): Skipped | undefined =>
  config.setting('features', 'network_proxy')?.value
    ? undefined
    : { cause: 'overruled', why: 'Codex checks hosts only with its proxy. Set network_proxy = true under [features]' };

export interface StarlarkRules {
  files: RulesSource[];
  commands: CommandRule[];
  hosts: NativeRule[];
  /** What only Starlark can work out. */
  settings: Setting[];
  paths: RulesFile['paths'];
}

export function readRules(place: Place, config: TomlConfig): StarlarkRules {
  const byFolder = config.folders.map((folder) => ({ folder, files: [...filesIn(place, folder)] }));
  const broken = byFolder.flatMap(({ folder, files }) => (folder.skipped ? [] : files)).find(({ problem }) => problem);
  const dropped: Skipped | undefined = broken && {
    cause: 'invalid',
    why: `a mistake at ${broken.file}:${broken.problem?.line} makes Codex drop every rule`,
  };
  const rules: StarlarkRules = { files: [], commands: [], hosts: [], settings: [], paths: new Map() };
  for (const { scope, file, problem, bytes, ...found } of byFolder.flatMap(({ files }) => files)) {
    const skipped = found.skipped ?? dropped;
    const at = ({ line, alone }: RuleSource): Source & Pick<NativeRule, 'address'> => ({
      scope,
      file,
      skipped,
      line: () => line,
      ...(alone && { address: { kind: 'lines', path: [], value: alone } }),
    });
    rules.files.push({ scope, file, problem, skipped: found.skipped });
    for (const rule of found.commands) rules.commands.push(commandRule(rule.pattern, rule.effect, at(rule)));
    for (const { effect, host, ...rule } of found.hosts) {
      const [text, precedence] = [`network_rule(host=${JSON.stringify(host)})`, EFFECTS.indexOf(effect)];
      const meaning: Rule[] = [{ effect, tool: 'fetch', pattern: host }];
      rules.hosts.push({ effect, text, precedence, meaning, ...at(rule), skipped: skipped ?? noProxy(config) });
    }
    for (const { line, text } of found.unknown.slice(0, 1)) {
      // Any change to the file may change what it computes.
      const [key, value] = [`rules.${basename(file)}`, `${text} (file ${digest(bytes).slice(-8)})`];
      const risk = 'computes rules in a way that only Codex can follow, so they are neither listed nor checked';
      rules.settings.push({ kind: 'program', key, value, risk, ...at({ line }) });
    }
    for (const [name, paths] of found.paths) {
      // It takes every other path of that program out of the rules.
      const [key, value] = [`host_executable.${name}`, paths.join(' ')];
      rules.settings.push({ kind: 'mode', key, value, looseness: 1, ...at({ line: 1 }) });
      if (!skipped) rules.paths.set(name, paths);
    }
  }
  if (config.requirements) rules.commands.push(...requiredRules(config.requirements));
  return rules;
}
