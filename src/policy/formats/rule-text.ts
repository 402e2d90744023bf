import { orRefusal, Refusal } from '../../basics/errors.ts';
import { MAX_COMMAND_BYTES } from '../../basics/limits.ts';
import { ACTIONS } from '../../engine/actions/table.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { holdsSecret } from '../../text/secrets.ts';
import { closest, didYouMean } from '../../text/suggest.ts';
import { type Field, quoted } from './field.ts';
import { hostPattern, mcpPattern, type Pattern, pathPattern, shellPattern } from './patterns.ts';

export type Tool = Exclude<Rule['tool'], 'native' | 'action'>;

const NAMES: Record<Tool, string[]> = {
  shell: ['shell', 'bash', 'command', 'run_command', 'run_shell_command'],
  edit: ['edit', 'write', 'edit_file', 'write_file'],
  read: ['read', 'read_file'],
  fetch: ['fetch', 'webfetch', 'web_fetch', 'read_url'],
  mcp: ['mcp'],
};
const TOOLS = Object.keys(NAMES) as Tool[];

export const INVISIBLE = /[^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}]|[^\P{Zs} ]/u;

const FORMS = 'A rule is shell(...), edit(...), read(...), fetch(...), action(...) or mcp__server__tool.';
const suggest = (guess: string): string => `Did you mean ${quoted(guess)}? ${FORMS}`;

const PATTERNS: Record<Tool, (text: string, effect: Effect) => Pattern> = {
  shell: shellPattern,
  edit: pathPattern,
  read: pathPattern,
  fetch: hostPattern,
  mcp: mcpPattern,
};

export const toolNamed = (name: string): Tool | undefined =>
  TOOLS.find((tool) => NAMES[tool].includes(name.toLowerCase()));

/** For any text that goes from a policy file into the record. The refusal does not repeat the text. */
export function checkRecordable(text: string): void {
  if (Buffer.byteLength(text) > MAX_COMMAND_BYTES) {
    throw new Refusal('this entry is over the limit of 64 KiB.', 'Make it shorter.');
  }
  if (holdsSecret(text)) {
    const fix = 'Take the secret out (a rule can end in * before it), and replace it if the file was shared.';
    throw new Refusal('this entry holds what looks like a secret, which would be copied into the record.', fix);
  }
}

export function recordable(field: Field): string {
  const text = field.text();
  field.placing(() => checkRecordable(text));
  return text;
}

/** A rule from its tool and the text in its parentheses. The Refusal is a bare cause, for a caller to word. */
export function makeRule(effect: Effect, tool: Tool, inner?: string): Rule {
  if (inner === undefined) return { effect, tool, pattern: '' };
  const text = inner.trim();
  if (text === '') throw new Refusal('its parentheses are empty', `Fill them in, or write ${tool} for every use.`);
  if (text.includes('\n') || INVISIBLE.test(text)) {
    throw new Refusal('it holds a line break or an invisible character', 'Type it again, on one line.');
  }
  return { effect, tool, ...PATTERNS[tool](text, effect) };
}

/** `name` or `name(inner)`. `mcp__x` comes back as `mcp(x)`. */
export function splitRule(text: string): { name: string; inner?: string } {
  if (/^mcp__/i.test(text)) return { name: 'mcp', inner: text.slice('mcp__'.length) || '__' };
  const [, name, inner] = /^([a-z_][\w-]*)(?: *\((.*)\))?$/is.exec(text) ?? [];
  if (name !== undefined) return { name, inner };
  if (/^[\w-]+ *\(/.test(text)) {
    const fix = 'End it with ")". In YAML, put a rule in quotes if it holds a comma, " #" or ": ".';
    throw new Refusal('it does not end at a closing parenthesis', fix);
  }
  const [, first = '', rest] = /^(\w+)[ :]+(\S.*)$/.exec(text) ?? [];
  const tool = toolNamed(first);
  const guess = tool ? `${tool}(${rest})` : `shell(${text})`;
  throw new Refusal('it names no tool', /^[\w./]/.test(text) ? suggest(guess) : FORMS);
}

/** Words the bare cause of a Refusal from `action` as a fault of the rule `text`. */
export function aboutRule<T>(text: string, action: () => T): T {
  const result = orRefusal(action);
  if (result instanceof Refusal) throw new Refusal(`bad rule ${quoted(text)}: ${result.message}.`, result.fix);
  return result;
}

function actionRule(effect: Effect, inner = ''): Rule {
  const names = Object.keys(ACTIONS);
  const pattern = inner.trim().toLowerCase();
  if (!names.includes(pattern)) {
    const cause = pattern ? `there is no action ${quoted(pattern)}` : 'it names no action';
    throw new Refusal(cause, `Use one of: ${names.join(', ')}.${didYouMean(pattern, names)}`);
  }
  if (effect !== 'allow') return { effect, tool: 'action', pattern };
  throw new Refusal('an action can only be asked about or denied', 'Allow the command itself, as shell(...).');
}

/** The inverse of `ruleText`. It also takes any letter case and the usual synonyms for a tool. */
export function parseRule(text: string, effect: Effect): Rule {
  checkRecordable(text);
  return aboutRule(text, () => {
    const { name, inner } = splitRule(text.trim());
    if (name.toLowerCase() === 'action') return actionRule(effect, inner);
    const tool = toolNamed(name);
    if (tool) return makeRule(effect, tool, inner);
    const near = toolNamed(closest(name, Object.values(NAMES).flat()) ?? '');
    const guess = near ?? (inner === undefined ? `shell(${name}:*)` : undefined);
    throw new Refusal(`unknown tool ${quoted(name)}`, guess ? suggest(guess) : FORMS);
  });
}
