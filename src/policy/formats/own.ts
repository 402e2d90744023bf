import { MODES, type Mode } from '../policy.ts';
import { EFFECTS, type Effect, type Rule } from '../rule.ts';
import type { Field } from './field.ts';
import { type Context, emptyPolicy, type PolicyFile } from './format.ts';
import { checkRecordable, parseRule } from './rule-text.ts';

const KEYS = ['$schema', 'version', 'presets', ...EFFECTS, 'directories', 'mode'];

export function readOwn(top: Field, context: Context): PolicyFile {
  // A later version may have other keys, so a wrong version is the better message.
  if (top.has('version')) top.get('version').versionOne();
  top.only(KEYS).get('version').versionOne();
  if (top.has('$schema')) top.get('$schema').text();
  const list = (key: string): Field[] => top.get(key).items();
  const rules = EFFECTS.flatMap((effect) => list(effect).map((entry) => readRule(entry, effect)));
  return {
    ...emptyPolicy('git setup-cli policy'),
    rules,
    presets: list('presets').map((name) => name.oneOf(context.presets, 'preset')),
    directories: list('directories').map((folder) => folder.text()),
    ...(top.has('mode') && { mode: top.get('mode').oneOf(Object.keys(MODES) as Mode[], 'mode') }),
    notes: rules.filter(looksAnyDepth).map(rootOnlyNote),
  };
}

function readRule(entry: Field, effect: Effect): Rule {
  if (entry.isMap && entry.keys().some((key) => key.includes('('))) {
    entry.fail('YAML read this rule as a map, as it holds ": ".', 'Put the whole rule in single quotes.');
  }
  const field = entry.isMap ? entry.only(['rule', 'reason']).get('rule') : entry;
  const text = field.text();
  const rule = field.placing(() => parseRule(text, effect));
  if (!entry.has('reason')) return rule;
  const reason = entry.get('reason').text().trim().replace(/\s+/g, ' ');
  return { ...rule, reason: entry.get('reason').placing(() => checkRecordable(reason)) };
}

/** In a .gitignore, `*.pem` is any depth. */
const looksAnyDepth = ({ effect, tool, pattern, anchor }: Rule): boolean =>
  effect !== 'allow' && (tool === 'read' || tool === 'edit') && !anchor && /^\*[^/*]+$/.test(pattern);

const rootOnlyNote = ({ effect, tool, pattern }: Rule): string =>
  `${effect} ${tool}(${pattern}) starts at the repository root. For any depth, write ${tool}(**/${pattern}).`;
