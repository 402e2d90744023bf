import { remembering } from '../../basics/remembering.ts';
import { shellForm } from '../../engine/rules/text.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { regexQuote } from '../../text/quote.ts';
import { type Glob, globOf, liesUnder, reachOf, respell, type View } from '../common/path-reach.ts';
import { MODES_BUT_PLAN } from './config.ts';
import { DECISIONS } from './policy-file.ts';
import { SHELL } from './tools.ts';

// Gemini CLI tests a regular expression against the JSON of a call's arguments, with a NUL around each pair.
// It drops a rule whose expression has a quantifier after a ")", so "(?:x|)" stands for an optional group.

/** A `[[rule]]` table, less its priority. */
export interface Selector {
  effect: Effect;
  tools: string[];
  /** The line that narrows it. */
  only?: [key: 'commandRegex' | 'argsPattern' | 'mcpName', value: string];
  /** What it stands for, if it only adds to a rule that holds without it. */
  extra?: Rule;
}

/** Its limit is 2,000 compiled steps, and no character of ours makes more than one. */
const LONGEST = 1900;
const ANY = '[^\\x00]*';
const SLASH = '[/\\\\]';

/** Fit for a TOML literal string too. */
const literal = remembering((text: string): string =>
  regexQuote(JSON.stringify(text).slice(1, -1)).replaceAll("'", '\\x27').replaceAll('\x7f', '\\x7f'),
);

const oneOf = (options: string[]): string => {
  const distinct = [...new Set(options)];
  return distinct.length === 1 ? distinct.join() : `(?:${distinct.join('|')})`;
};

function shell({ effect, pattern }: Rule): Selector {
  const calls = { effect, tools: [SHELL] };
  // With no expression, an ask lets the commands through that Gemini CLI thinks safe.
  if (shellForm(pattern).kind === 'all') return effect === 'ask' ? { ...calls, only: ['commandRegex', ANY] } : calls;
  const open = pattern.endsWith(' *');
  const text = (open ? pattern.slice(0, -2) : pattern).split(/\*+/).map(literal).join(ANY);
  const regex =
    effect === 'allow'
      ? text + (open ? '[ "]' : '"\\x00')
      : text.replaceAll(' ', ' +') + (open ? '[ "\\\\]' : ' *"\\x00');
  return { ...calls, only: ['commandRegex', regex] };
}

function nameRegex(name: string, within = '[^/\\x00]'): string {
  const set = (members: string): string =>
    `[${members.replace(/[[\\']/g, (c) => `\\x${c.charCodeAt(0).toString(16)}`)}]`;
  return respell(name, { star: `${within}*`, one: within, set, text: literal });
}

/** It takes `a//b` and `a/./b` too. */
const pathRegex = (glob: Glob, within?: string): string =>
  glob
    .map((name, index) => {
      if (name === '**') return `(?:${ANY}${SLASH}|)`;
      return nameRegex(name, within) + (index < glob.length - 1 ? `${SLASH}[./\\\\]*` : '');
    })
    .join('');

const anyDepth = (glob: Glob): Glob => (glob[0] === '**' ? glob.slice(1) : glob);

/** The argument is raw text, such as `sub/../a` or a linked path, so a guard matches at any depth. */
function guardedPath(rule: Rule, view: View): string {
  const { absolute, inside, outside } = reachOf(rule, view);
  const ending = (glob: Glob): string => (glob.length === 0 ? '' : `${pathRegex(anyDepth(glob))}[/\\\\"]`);
  const everywhere = rule.anchor === 'disk' && rule.pattern.startsWith('**');
  // At any depth, `infra` would match every absolute path in a repository under a folder of that name.
  const lead = (glob: Glob): string =>
    !everywhere && liesUnder(view.base, glob) ? `(?:[^/\\x00][^:\\x00]*${SLASH}|@|)` : `(?:${ANY}${SLASH}|@|)`;
  if (everywhere) return oneOf(inside.map((glob) => lead(glob) + ending(glob)));
  const exactly = outside.length > 0 || inside.some((glob) => liesUnder(view.base, glob)) ? absolute : [];
  return oneOf([
    ...inside.map((glob) => (glob.length === 0 ? '[^/\\x00]' : lead(glob) + ending(glob))),
    ...outside.map((glob) => `${ANY}(?:\\.\\.|~)${SLASH}(?:${ANY}${SLASH}|)${ending(glob)}`),
    // A one-letter folder may be a drive.
    ...exactly.map((glob) => `${SLASH}*${ending(glob).replace(/^([a-z])\[/, '$1:?[')}`),
  ]);
}

function path(rule: Rule, view: View): Selector[] | string {
  const { effect, tool, pattern } = rule;
  const calls = { effect, tools: tool === 'edit' ? ['write_file', 'replace'] : ['read_file'] };
  if (pattern === '') return [calls];
  if (effect === 'allow')
    return 'it matches the raw text of a path, so an allow would reach further through .. or a link';
  const selectors: Selector[] = [
    { ...calls, only: ['argsPattern', `(?i)\\x00"file_path":"${guardedPath(rule, view)}`] },
  ];
  const { inside, outside } = reachOf(rule, view);
  const names = [...inside, ...outside]
    .filter((glob) => glob.length > 0)
    .map((glob) => pathRegex(anyDepth(glob), '[^/ \\x00]'));
  if (tool === 'edit' || names.length === 0) return selectors;
  const reason = 'it would run `cat` on these unprompted, whatever the read rules say';
  const extra: Rule = { effect: 'ask', tool: 'shell', pattern: `*${anyDepth(globOf(rule)).join('/')}*`, reason };
  const regex = `${ANY}[ /=<:"\\x27]${oneOf(names)}[ /"\\x27\\\\]`;
  return [...selectors, { effect: 'ask', tools: [SHELL], only: ['commandRegex', regex], extra }];
}

function fetch({ effect, pattern }: Rule): Selector[] | string {
  const calls = { effect, tools: ['web_fetch'] };
  if (pattern === '') return [calls];
  if (effect === 'allow') return 'one call can name many URLs, so an allow would cover other hosts too';
  const host = pattern.startsWith('*.') ? `[^/ ]*${literal(pattern.slice(1))}` : `(?:[^/ ]*@|)${literal(pattern)}`;
  return [{ ...calls, only: ['argsPattern', `(?i)://${host}[^\\w-]`] }];
}

function mcp({ effect, pattern }: Rule): Selector {
  const [, server = '*', tool = '*'] = /^(.+?)(?:__(.+))?$/.exec(pattern) ?? [];
  return { effect, tools: [tool], only: ['mcpName', server] };
}

/** The tables that stand for a rule, or why there are none. */
export function selectorsOf(rule: Rule, view: View): Selector[] | string {
  const { tool } = rule;
  if (tool === 'native' || tool === 'action') return 'Gemini CLI has no such rule';
  const found =
    tool === 'shell' ? [shell(rule)] : tool === 'mcp' ? [mcp(rule)] : tool === 'fetch' ? fetch(rule) : path(rule, view);
  if (typeof found === 'string') return found;
  const fits = ({ only }: Selector): boolean => (only?.[1].length ?? 0) <= LONGEST;
  return found.every((selector) => selector.extra || fits(selector))
    ? found.filter(fits)
    : 'it is too long for Gemini CLI';
}

/** The calls that a table is ranked for. A path or a URL is matched as raw text, which can stand for any other. */
export const callsOf = (rule: Rule, { extra }: Selector): Rule =>
  extra || (rule.tool !== 'shell' && rule.tool !== 'mcp') ? { ...rule, pattern: '' } : rule;

export function tableOf({ effect, tools, only }: Selector, priority: number): string {
  const list = (words: string[]): string => `[${words.map((word) => JSON.stringify(word)).join(', ')}]`;
  // Plan mode denies all but reading by built-in rules, which any of ours would outrank.
  const modes = effect === 'allow' ? ['default', 'autoEdit'] : MODES_BUT_PLAN;
  return [
    '[[rule]]',
    `toolName = ${tools.length > 1 ? list(tools) : JSON.stringify(tools[0])}`,
    ...(only ? [`${only[0]} = '${only[1]}'`] : []),
    ...(effect === 'deny' || tools[0] === 'read_file' ? [] : [`modes = ${list(modes)}`]),
    `decision = "${DECISIONS[effect]}"`,
    `priority = ${priority}`,
  ].join('\n');
}
