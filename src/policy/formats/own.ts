import { MODES, type Mode } from '../../model/policy.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import type { Field } from './field.ts';
import type { PolicyContext, PolicyFile, PolicyFormat } from './format.ts';
import { parseRule, recordable } from './rule-text.ts';

const LISTS = ['presets', ...EFFECTS, 'directories'];
const KEYS = ['$schema', 'version', 'clis', ...LISTS, 'except', 'mode'];

export const own: PolicyFormat = { recognises: (top) => LISTS.some((key) => top.has(key)), read };

function read(top: Field, context: PolicyContext): PolicyFile {
  // A later version may have other keys, so a wrong version is the better message.
  if (top.has('version')) top.get('version').versionOne();
  top.only(KEYS).get('version').versionOne();
  if (top.has('$schema')) top.get('$schema').text();
  const list = (key: string): Field[] => top.get(key).items();
  const rules = EFFECTS.flatMap((effect) => list(effect).map((entry) => readRule(entry, effect)));
  const presets = list('presets').map((name) => name.oneOf(context.presets, 'preset'));
  const except = list('except').map(recordable);
  if (except.length > 0 && presets.length === 0) {
    top
      .get('except')
      .fail('"except" leaves rows out of presets, and this file names none.', 'Add "presets", or remove it.');
  }
  const clis = list('clis').map((name) => (context.clis ? name.oneOf(context.clis, 'CLI') : name.text()));
  return {
    format: 'git setup-cli policy',
    rules,
    presets,
    ...(except.length > 0 && { except }),
    ...(clis.length > 0 && { clis: [...new Set(clis)] }),
    directories: list('directories').map(recordable),
    ...(top.has('mode') && { mode: top.get('mode').oneOf(Object.keys(MODES) as Mode[], 'mode') }),
    notEnforced: [],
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
  return { ...rule, reason: recordable(entry.get('reason')).trim().replace(/\s+/g, ' ') };
}

/** In a .gitignore, `*.pem` is any depth. */
const looksAnyDepth = ({ effect, tool, pattern, anchor }: Rule): boolean =>
  effect !== 'allow' && (tool === 'read' || tool === 'edit') && !anchor && /^\*[^/*]+$/.test(pattern);

const rootOnlyNote = ({ effect, tool, pattern }: Rule): string =>
  `${effect} ${tool}(${pattern}) starts at the repository root. For any depth, write ${tool}(**/${pattern}).`;
