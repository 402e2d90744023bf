import type { Rule } from '../../model/rule.ts';
import { namesVariable } from '../common/gemini-family.ts';
import { type Glob, globOf, negates, reachOf, respell, type View } from '../common/path-reach.ts';

/** With `Bash(...)`, a headless run has no shell tool at all. */
const shellRule = (pattern: string): string => `run_shell_command(${pattern})`;

/** A rule's spellings, or why it has none. */
export type Spellings = string[] | { reason: string };

const WIDER = { reason: 'Qwen Code would allow more than the rule says' };

/** It matches the words of a command, without their quotes or leading assignments. */
function shell({ effect, pattern }: Rule): Spellings {
  if (pattern === '') return ['run_shell_command'];
  const quoted = /'([^']*)'|"([^"\\$`]*)"/g;
  const words = pattern.replace(quoted, (_, single, double) => single ?? double);
  if (namesVariable(words) || /[\\$'"?#<>()]/.test(pattern.replace(quoted, ''))) {
    return { reason: 'Qwen Code rewrites variables, globs and redirects before it matches a command' };
  }
  // It reads `:*` as ` *`.
  const text = words.replace(/^(?:\w+=\S* )+/, '').replace(/:+\*/g, '*');
  // It reads an exact command as a prefix, and lets an inner ` *` match nothing.
  if (effect === 'allow' && (text !== pattern || !text.endsWith('*') || / \*./.test(text))) return WIDER;
  return [shellRule(text)];
}

/** An allow runs what is in `$(...)`, backticks and redirects unchecked. An unquoted glob hides them as "glob". */
export const guardsOf = ({ effect, tool, pattern }: Rule): string[] =>
  effect === 'allow' && tool === 'shell'
    ? ['(', '`', '>', 'glob'].map((mark) => shellRule(`${pattern || '*'}${mark}*`))
    : [];

const globText = (glob: Glob): string[] =>
  glob.map((name) =>
    name === '**'
      ? name
      : respell(name, {
          star: '*',
          one: '?',
          set: (members) => `[${members}]`,
          text: (character) => (character === '$' ? '[$]' : character.replace(/[\\[\]*?(){}!+@|^"]/, '\\$&')),
        }),
  );

const isPlain = (folder: string): boolean => !/[[\]*?(){}!+@|^"]/.test(folder);

function path(rule: Rule, view: View, platform: string): Spellings {
  const { effect, tool, pattern, anchor } = rule;
  const name = tool === 'edit' ? 'Edit' : 'Read';
  if (pattern === '') return [name];
  if (effect === 'allow' && negates(rule)) return WIDER;
  const names = globText(globOf(rule));
  // A short form moves with its folder, but the folder's own name is then read as a glob, and `\` as `/`.
  const isShort = (folder: string): boolean => isPlain(folder) && !names.join().includes('\\');
  const atBase = anchor !== 'home' && anchor !== 'disk' && view.tops.join() === view.base;
  const { absolute, inside } = reachOf(rule, view);
  let spellings = absolute.map((glob) => ['/', ...globText(glob)]);
  if (anchor === 'home' && isShort(view.home)) spellings = [['~', ...names]];
  else if (atBase && isShort(view.base)) spellings = [['', ...names]];
  else if (platform === 'win32') {
    if (effect === 'allow' || inside.length === 0 || !isShort(view.base))
      return { reason: 'on Windows, Qwen Code has no spelling for this path' };
    spellings = inside.map((glob) => ['', ...globText(glob)]);
  }
  const withContents = (parts: string[]): string[][] =>
    pattern.endsWith('**') || parts.length === 1 ? [[...parts, '**']] : [parts, [...parts, '**']];
  return spellings.flatMap(withContents).map((parts) => `${name}(${parts.join('/')})`);
}

/** A subagent works in a worktree here, under the rules of the folder above it. */
const WORKTREES = '.qwen/worktrees/*';

function pathWithWorktrees(rule: Rule, view: View, platform: string): Spellings {
  const { effect, pattern, anchor } = rule;
  const own = path(rule, view, platform);
  const reaches = pattern === '' || /^\*\*(?:\/|$)/.test(pattern) || anchor === 'home' || anchor === 'disk';
  if (effect === 'allow' || reaches || 'reason' in own) return own;
  const copies = path({ ...rule, pattern: `${WORKTREES}/${pattern}` }, view, platform);
  return 'reason' in copies ? own : [...own, ...copies];
}

/** Qwen Code turns a dot into `_`, and then takes the server's name to end at the first `__`. */
function mcp({ effect, pattern }: Rule): Spellings {
  const isServer = pattern !== '' && !pattern.includes('__');
  if (!isServer || !/[._](?:[._]|$)/.test(pattern)) return [`mcp__${pattern || '*'}`];
  return effect === 'allow' ? WIDER : [`mcp__${pattern}__*`];
}

export function spell(rule: Rule, view: View, platform: string): Spellings {
  const { effect, tool, pattern } = rule;
  if (tool === 'shell') return shell(rule);
  if (tool === 'mcp') return mcp(rule);
  if (tool === 'native') return rule.cli === 'qwen' ? [pattern] : { reason: 'Qwen Code has no such rule' };
  if (tool !== 'fetch') return pathWithWorktrees(rule, view, platform);
  if (pattern === '') return ['WebFetch'];
  // A host always comes with its subdomains.
  return effect === 'allow' ? WIDER : [`WebFetch(domain:${pattern.replace(/^\*\./, '')})`];
}
