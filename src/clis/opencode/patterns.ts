import type { Rule } from '../../model/rule.ts';
import { type Glob, globOf, reachOf, respell, type View } from '../common/path-reach.ts';
import { deadCommand } from './meaning.ts';

/** In OpenCode's patterns `*` is any text, slashes included, and `?` is one character. Nothing escapes them. */
export interface Patterns {
  tool: string;
  patterns: string[];
}

const WIDER = 'its patterns would allow more than the rule says';
/** Past this, a set such as `[a-z]` is written as `?`. */
const MOST_SPELLINGS = 100;

/** Where agent CLIs keep their own worktrees, such as `.claude/worktrees/NAME/`. */
const WORKTREES = '.*/worktrees/*/';

/** `{env:X}` becomes `?env:X}`, as OpenCode would put a variable, a file's text or the home folder in its place. */
const withoutPlaceholders = (pattern: string): string =>
  pattern.replace(/^(?:~(?=\/|$)|\$(?=HOME))|\{(?=env:|file:)/g, '?').replaceAll('\\', '/');

const charactersIn = (set: string): string[] =>
  Array.from(set.matchAll(/(.)(?:-(.))?/gs)).flatMap(([, from = '', to = from]) =>
    Array.from({ length: to.charCodeAt(0) - from.charCodeAt(0) + 1 }, (_, step) =>
      String.fromCharCode(from.charCodeAt(0) + step),
    ),
  );

const product = (choices: string[][]): string[] =>
  choices.reduce((all, options) => all.flatMap((start) => options.map((option) => start + option)), ['']);

/**
 * The glob and what is in it. It has no sets, so each member is spelled out. With `roughInside`, that is not done again
 * for what is in a folder of that name: one pattern with a `?` stands for the 26 of `.env.*[a-z]`.
 */
function spellingsOf(glob: Glob, roughInside = false): string[] {
  const choicesWith = (members: (set: string) => string[], ends: string[]): string[][] =>
    glob.flatMap((name, index) => {
      if (name === '**') return [['', '*/']];
      const marked = respell(name, { star: '*', one: '?', set: (set) => `\0${set}\0`, text: (character) => character });
      const parts = marked.split('\0').map((part, at) => (at % 2 ? members(part) : [part]));
      return [...parts, index < glob.length - 1 ? ['/'] : marked.endsWith('*') ? [''] : ends];
    });
  const rough = (ends: string[]): string[][] => choicesWith(() => ['?'], ends);
  const fits = (choices: string[][]): boolean =>
    choices.reduce((count, { length }) => count * length, 1) <= MOST_SPELLINGS;
  if (glob.length === 0) return ['*'];
  const choices = [choicesWith(charactersIn, ['', '/*']), rough(['', '/*'])].find(fits);
  if (!choices) return [`*${spellingsOf(glob.slice(-1).map((name) => name.replace(/\[[^\]]+\]/g, '?')))[0]}*`];
  if (!roughInside) return product(choices);
  return [...product(choices).filter((text) => !text.endsWith('/*')), ...product(rough(['/*']))];
}

/** Paths are matched relative to the top of the checkout, so one outside it starts with `../`. */
function guardedPaths(rule: Rule, view: View): string[] {
  const { inside, outside } = reachOf(rule, view);
  const isCopied = (rule.anchor ?? 'root') === 'root';
  const copies = isCopied ? inside.filter(([first = '**']) => first !== '**') : [];
  const spellings = (glob: Glob): string[] => spellingsOf(glob, rule.standsIn);
  const patterns = [...inside.flatMap(spellings), ...copies.flatMap(spellings).map((text) => `${WORKTREES}${text}`)];
  const isCovered = (glob: Glob): boolean => glob[0] === '**' && inside.some((other) => other.join() === glob.join());
  return [
    ...patterns,
    ...outside.flatMap((glob) => (isCovered(glob) ? [] : spellings(glob).map((text) => `../*${text}`))),
  ];
}

/** Only where crossing a slash changes nothing: a plain path, or a `**` and one name under a plain folder. */
function allowedPaths(rule: Rule): string[] | undefined {
  const text = globOf(rule).join('/');
  if (rule.anchor === 'home' || rule.anchor === 'disk') return undefined;
  if (/^[^*?[\\]+$/.test(text)) return rule.pattern.endsWith('**') ? [`${text}/*`] : [text, `${text}/*`];
  const [, folder, ending = ''] = /^([^*?[\\]+)\/(?:\*|\*\*\/\*([^*?[\\/]*))$/.exec(text) ?? [];
  return folder === undefined || rule.pattern.endsWith('**') ? undefined : [`${folder}/*${ending}`];
}

function urls({ effect, pattern: host }: Rule): string[] | undefined {
  if (effect !== 'allow') return host.startsWith('*') ? [`*://${host}*`] : [`*://${host}*`, `*@${host}*`];
  return host.startsWith('*')
    ? undefined
    : ['https', 'http'].flatMap((scheme) => [`${scheme}://${host}`, `${scheme}://${host}/*`]);
}

/** Its name is the server's and the tool's, joined by `_`. */
function mcp({ effect, pattern }: Rule): Patterns | string {
  if (pattern === '') return 'OpenCode cannot tell MCP tools from its own';
  const [, server = '', tool] = /^(.+?)(?:__(.+))?$/.exec(pattern.replaceAll('.', '_')) ?? [];
  if (effect === 'allow' && tool === undefined) return WIDER;
  return { tool: `${server}_${tool ?? '*'}`, patterns: ['*'] };
}

/** The patterns that stand for a rule, or why there are none. */
export function patternsOf(rule: Rule, view: View): Patterns | string {
  const { effect, tool, pattern } = rule;
  if (tool === 'native' || tool === 'action') return 'OpenCode has no such rule';
  if (tool === 'mcp') return mcp(rule);
  const name = { shell: 'bash', edit: 'edit', read: 'read', fetch: 'webfetch' }[tool];
  if (pattern === '') return { tool: name, patterns: ['*'] };
  const dead = tool === 'shell' && effect !== 'allow' ? deadCommand(pattern) : undefined;
  if (dead && !dead.meant) return dead.why;
  const paths = (): string[] | undefined => (effect === 'allow' ? allowedPaths(rule) : guardedPaths(rule, view));
  const found = tool === 'shell' ? [pattern] : tool === 'fetch' ? urls(rule) : paths();
  if (!found || (effect === 'allow' && found.some((text) => text.includes('?') || withoutPlaceholders(text) !== text)))
    return WIDER;
  return { tool: name, patterns: [...new Set(found.map(withoutPlaceholders))] };
}

export const folderPatterns = (folder: string): Patterns | string => {
  const path = folder.replaceAll('\\', '/');
  return /[*?]/.test(path) || withoutPlaceholders(path) !== path
    ? WIDER
    : { tool: 'external_directory', patterns: [`${path}/*`] };
};
