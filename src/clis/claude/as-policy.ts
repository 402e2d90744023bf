import { basename, dirname, join, resolve } from 'node:path';
import { Refusal, unlessRefused } from '../../basics/errors.ts';
import { grantedScripts } from '../../engine/scripts.ts';
import { MODES, type Mode } from '../../model/policy.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import { PolicyDraft } from '../../policy/formats/draft.ts';
import type { Field } from '../../policy/formats/field.ts';
import type { PolicyContext, PolicyFile, PolicyFormat } from '../../policy/formats/format.ts';
import { aboutRule, INVISIBLE, makeRule, recordable } from '../../policy/formats/rule-text.ts';
import { within } from '../../text/path.ts';
import { globQuote } from '../../text/quote.ts';
import { whyDead } from './dead/index.ts';
import type { RulePlace, WrittenRule } from './dead/target.ts';
import { pathSegments } from './match/path-pattern.ts';
import { canonical, type Malformation, parseRule, testsParameter } from './rule.ts';

const TELLING_KEYS = [
  'permissions',
  'hooks',
  'env',
  'enabledPlugins',
  'statusLine',
  'sandbox',
  'enabledMcpjsonServers',
];
/** With a path, Claude Code ignores all but Edit. */
const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

const FIXES: Record<Malformation, string> = {
  empty: 'Remove it.',
  unclosed: 'End it with ")", and put nothing after that.',
  'empty-parentheses': 'Fill in the parentheses, or remove them.',
  'lowercase-tool': 'Start the tool with a capital, as in Bash.',
  'wildcard-tool': 'Write the tool alone, as in Read, or with a pattern, as in Bash(make *).',
  'empty-prefix': 'Put a command before ":*".',
  'prefix-on-path': 'Write folder/** in place of ":*".',
  'no-domain': 'Write WebFetch(domain:example.com).',
  'search-wildcard': 'Remove the wildcard.',
  'mcp-parentheses': 'Write mcp__server or mcp__server__tool.',
};

/** A Claude Code settings file, read as a policy. */
export const format: PolicyFormat = { recognises: (top) => TELLING_KEYS.some((key) => top.has(key)), read };

/** Where the file's `/x` and its `x` start, as a policy spells those folders. */
interface Bases {
  slash: string;
  plain: string;
}

/** In the user's own file, `/x` is beside the file. The paths in a subfolder's `.claude` are that subfolder's. */
function basesOf({ file, root, home }: PolicyContext & { file: string }): Bases {
  const folder = dirname(resolve(root, file));
  if (folder === join(home, '.claude')) return { slash: '~/.claude', plain: '.' };
  const project = basename(folder) === '.claude' ? within(root, dirname(folder)) : undefined;
  const base = project ? `./${globQuote(project)}` : '.';
  return { slash: base, plain: base };
}

function read(top: Field, context: PolicyContext & { file: string }): PolicyFile {
  const bases = basesOf(context);
  const folder = dirname(resolve(context.root, context.file));
  const layer = bases.slash.startsWith('~')
    ? ({ scope: 'user', anchor: folder } as const)
    : ({ scope: 'shared', anchor: bases.slash === '.' ? context.root : dirname(folder) } as const);
  const place = { ...context, cwd: context.root };
  const draft = new PolicyDraft('Claude Code settings');
  const permissions = top.get('permissions');
  const others = [
    ...top.others(['permissions']).filter((key) => key !== '$schema'),
    ...permissions.others([...EFFECTS, 'defaultMode', 'additionalDirectories']).map((key) => `permissions.${key}`),
  ];
  for (const key of others) draft.skip(key, 'only rules, folders and the mode are copied from a settings file');
  for (const effect of EFFECTS) {
    const entries = permissions.get(effect).items();
    const texts = new Set(entries.map((entry) => canonical(entry.text())));
    // A bare Edit does not cover Write, so only the pair is the neutral rule.
    const allEdits = effect !== 'allow' || (texts.has('Edit') && texts.has('Write'));
    for (const entry of entries) {
      const text = recordable(entry);
      entry.placing(() => aboutRule(text, () => checkForm(text, effect)));
      for (const working of workingSpellings(draft, { text, list: effect, layer }, place)) {
        addRule(draft, effect, working, { allEdits, bases });
      }
    }
  }
  draft.policy.directories = permissions
    .get('additionalDirectories')
    .items()
    .map(recordable)
    .map((path) =>
      bases.plain === '.' || path.startsWith('~') ? path : resolve(context.root, context.file, '../..', path),
    );
  if (permissions.has('defaultMode')) {
    const mode = permissions.get('defaultMode').oneOf([...(Object.keys(MODES) as Mode[]), 'manual'], 'mode');
    if (mode === 'bypassPermissions' || mode === 'auto') draft.skipMode(`mode ${mode}`);
    else draft.policy.mode = mode === 'manual' ? 'default' : mode;
  }
  return draft.finish();
}

/** A dead ask or deny is taken as what it meant, where that is clear. A dead allow granted nothing, and stays so. */
function workingSpellings(draft: PolicyDraft, rule: WrittenRule, place: RulePlace): string[] {
  const { text, list } = rule;
  const dead = whyDead(rule, parseRule(text, list), place);
  if (!dead) return [text];
  const { why, spellings = [] } = dead;
  const mended = spellings.join(' and ');
  if (list !== 'allow' && mended) {
    draft.policy.notes.push(`${list} ${text} matches nothing, as ${why}. It is taken as ${mended}.`);
    return spellings;
  }
  draft.skip(`${list} ${text}`, `it matches nothing, as ${why}${mended && `; write ${mended}`}`);
  return [];
}

/** The Refusal is a bare cause, for a caller to word. */
function checkForm(text: string, effect: Effect): void {
  const { tool, malformed } = parseRule(canonical(text), effect);
  if (INVISIBLE.test(text)) throw new Refusal('it holds an invisible character', 'Type it again.');
  if (malformed) throw new Refusal('Claude Code skips it', FIXES[malformed]);
  if (!/^[\w*-]+$|^mcp__/.test(tool)) throw new Refusal('it names no tool', FIXES['wildcard-tool']);
}

/** One rule in Claude Code's spelling, typed for the repository's root. The Refusal is a bare cause. */
export function importRule(text: string, effect: Effect, place: RulePlace): Rule[] {
  const layer = { scope: 'local', anchor: place.root ?? place.cwd } as const;
  const dead = whyDead({ text, list: effect, layer }, parseRule(text, effect), place);
  if (dead) {
    const fix = dead.spellings
      ? `Write ${dead.spellings.join(' and ')}.`
      : 'Write one command, path or host, with * for any text.';
    throw new Refusal(`it matches nothing, as ${dead.why}`, fix);
  }
  checkForm(text, effect);
  const draft = new PolicyDraft('');
  addRule(draft, effect, text, { allEdits: true, bases: { slash: '.', plain: '.' } });
  const {
    rules,
    notEnforced: [left],
  } = draft.finish();
  if (left) throw new Refusal(left.reason, 'Write it as shell(...), edit(...), read(...) or fetch(...).');
  return rules;
}

function addRule(
  draft: PolicyDraft,
  effect: Effect,
  text: string,
  { allEdits, bases }: { allEdits: boolean; bases: Bases },
): void {
  const parsed = parseRule(canonical(text), effect);
  const { tool, specifier } = parsed;
  const skip = (reason: string): void => draft.skip(`${effect} ${text}`, reason);
  const pathTool = tool === 'Read' ? 'read' : EDIT_TOOLS.includes(tool) ? 'edit' : undefined;
  if (testsParameter(parsed, effect)) draft.policy.rules.push({ effect, tool: 'native', cli: 'claude', pattern: text });
  else if (!pathTool || specifier === undefined) {
    const rule = unlessRefused(() => neutral(effect, tool, specifier, allEdits));
    const runsScript = (): boolean =>
      tool === 'Bash' && (specifier ?? '').split(/[|;&\n]/).some((part) => grantedScripts(part).scripts.length > 0);
    if (rule) draft.policy.rules.push(rule);
    else if (effect === 'allow' && runsScript()) skip('it runs a script that cannot be protected in this form');
    else draft.policy.rules.push({ effect, tool: 'native', cli: 'claude', pattern: text });
  } else if (specifier.startsWith('!')) {
    skip('a "!" rule could cancel a rule of your own');
    if (effect === 'allow') draft.lose(pathTool);
  } else {
    draft.add(effect, pathTool, rootedPath(specifier, effect, bases), text);
  }
}

function neutral(effect: Effect, tool: string, specifier: string | undefined, allEdits: boolean): Rule | undefined {
  // Before a `:*` that `canonical` left, stars and spaces are plain text, so the neutral rule matches more.
  const wider = effect === 'allow' && specifier?.endsWith(':*');
  if (tool === 'Bash') return wider ? undefined : makeRule(effect, 'shell', specifier);
  if (tool === 'WebFetch') return makeRule(effect, 'fetch', specifier);
  if (specifier !== undefined) return undefined;
  if (tool.startsWith('mcp__')) return makeRule(effect, 'mcp', tool.slice('mcp__'.length));
  if (tool === 'Read') return makeRule(effect, 'read');
  return allEdits && (tool === 'Edit' || tool === 'Write') ? makeRule(effect, 'edit') : undefined;
}

/** A path as a policy spells it. Claude Code's `.env` matches at any depth, so it gains a `**`. */
function rootedPath(specifier: string, effect: Effect, { slash, plain }: Bases): string {
  if (/^(?:\/\/|[~$]|[a-z]:)/i.test(specifier)) return specifier;
  if (specifier.startsWith('/')) return slash + specifier;
  const path = specifier.replace(/^\.\//, '');
  const isAtAnyDepth = pathSegments(specifier, effect).segments[0] === '**' && !/^(?:\*\*|\.)(?:\/|$)/.test(path);
  return isAtAnyDepth ? `${plain}/**/${path}` : `${plain}/${path}`;
}
