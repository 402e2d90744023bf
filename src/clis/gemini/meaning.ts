import { covers } from '../../engine/rules/compare.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { globQuote } from '../../text/quote.ts';
import { type Condition, MODES_BUT_PLAN } from './config.ts';
import { MARKS } from './regex-shapes.ts';
import { hasStrayStar, mcpPattern, meantTool, TOOLS } from './tools.ts';

type Reach = Pick<Rule, 'pattern' | 'anchor'> & { partial?: boolean };
type Tool = 'shell' | 'edit' | 'read' | 'fetch';

/** Beyond this, those that another covers stay in. */
const MOST_COMPARED = 200;
const WHOLE: Reach = { pattern: '' };
const SOME: Reach = { pattern: '', partial: true };
const { any, name, one, boundary, padding, unknown, start, end, open, close } = MARKS;

/** The arguments are one JSON object, so `^` fits only before its `{`, and `$` only after its `}`. */
export function canMatch(shape: string): boolean {
  const [first, last] = [shape.lastIndexOf(start), shape.indexOf(end)];
  const isWild = (character = ''): boolean => [any, name, one, unknown, ''].includes(character);
  const text = shape.replaceAll(boundary, unknown).replaceAll(padding, '');
  const [before, after] = [text.split(start)[1]?.charAt(0), text.split(end)[0]?.slice(-1)];
  const startFits = first < 0 || (!/[ -~]/.test(shape.slice(0, first)) && (isWild(before) || before === '{'));
  return startFits && (last < 0 || (!/[ -~]/.test(shape.slice(last)) && (isWild(after) || after === '}')));
}

/**
 * The part of a shape that is about one argument's value, and whether it ends there: `"command":"git push"` gives
 * `git push`, closed. Undefined if it names another argument. In this file, `\ue000` to `\ue009` are the `MARKS`.
 */
function valueIn(shape: string, keys: string[]): { text: string; closed: boolean } | undefined {
  const bare = shape.replace(/[\ue004\ue006\ue007]/g, '');
  const key = /"(\w+)"[ \ue000]?:[ \ue000]?("|\ue000)/.exec(bare);
  if (key && !keys.includes(key[1] ?? '')) return undefined;
  const rest = key ? (key[2] === any ? any : '') + bare.slice(key.index + key[0].length) : any + bare;
  const quote = rest.search(/(?<!\\)"/);
  const text = (quote < 0 ? rest : rest.slice(0, quote)).replace(/\\(["\\])/g, '$1');
  return { text, closed: quote >= 0 };
}

function commands(shape: string): Reach {
  const value = valueIn(shape, ['command']);
  if (!value) return SOME;
  const { text, closed } = value;
  const ending = closed ? '' : text.endsWith(boundary) ? ' *' : '*';
  const body = text.replace(/\ue003$/, '').replace(/\ue003(?= )|(?<= |^)\ue003/g, '');
  const pattern = (body.replace(/\ue008[^\ue009]*.|[\ue000-\ue005]/g, '*') + ending).replace(/\*+/g, '*');
  return { pattern: pattern === '*' ? '' : pattern, partial: /[*\ue001-\ue009]/.test(body) };
}

function paths(shape: string): Reach[] {
  const value = valueIn(shape, ['file_path']);
  if (!value) return [SOME];
  // `@x` is `x`, and `../x` and `~/x` are further spellings of an absolute path.
  if (/^@|^\ue000(?:\.\.|~)\/|^\/\w:\//.test(value.text)) return [];
  const runsOn = !value.closed && !/[/\ue003]$/.test(value.text);
  const text = value.text.replace(/\ue003$/, '') + (runsOn ? name : '');
  const spell = { [any]: '*', [name]: '*', [one]: '?', [unknown]: '*', [boundary]: '*', [open]: '[', [close]: ']' };
  const names = globQuote(text)
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .flatMap((part, index) => {
      const glob = part.replace(/[\ue000-\ue009]/g, (mark) => spell[mark] ?? '').replace(/\*+/g, '*');
      const spans = part.startsWith(any) || (index === 0 && part.includes(unknown));
      return spans ? (glob === '*' ? ['**'] : ['**', glob]) : [glob];
    });
  const pattern = names.filter((part, index) => part !== '**' || names[index - 1] !== '**').join('/');
  const partial = /[\ue003\ue005]/.test(text);
  return [
    pattern === '**' ? { pattern: '', partial } : { pattern, partial, ...(text[0] === '/' && { anchor: 'disk' }) },
  ];
}

function hosts(shape: string): Reach {
  const text = valueIn(shape, ['prompt', 'url'])?.text.replaceAll(one, '.');
  const [, wild, host] = /:\/\/(?:\ue001@)?(\ue001\.)?([\w.-]+)(?:[/:\ue003]|$)/.exec(text ?? '') ?? [];
  if (!host) return text === any ? WHOLE : SOME;
  return { pattern: `${wild ? '*.' : ''}${host}`, partial: !text?.endsWith(host + boundary) };
}

function reachOf(tool: Tool, { prefix }: Condition, shapes: string[] | undefined): Reach[] {
  if (prefix !== undefined) return tool === 'shell' ? [{ pattern: `${prefix} *` }] : [];
  if (!shapes) return [WHOLE];
  return shapes.flatMap((shape) =>
    tool === 'shell' ? commands(shape) : tool === 'fetch' ? hosts(shape) : paths(shape),
  );
}

/** What a condition matches, as neutral rules. `shapes` are those of its expression, and `servers` the known ones. */
export function meaningOf(
  effect: Effect,
  condition: Condition,
  shapes?: string[],
  servers: string[] = [],
): { meaning: Rule[]; partial: boolean } {
  const { tools, server, modes, special, regex, prefix } = condition;
  const has = (call: keyof typeof TOOLS): boolean => tools.includes(TOOLS[call].name) || tools.includes('*');
  const named = (['shell', 'edit', 'read', 'fetch'] as const).filter(
    (tool) => has(tool) || (tool === 'edit' && has('write')),
  );
  const found = named.flatMap((tool) => reachOf(tool, condition, shapes).map((reach) => ({ effect, tool, ...reach })));
  const others = tools
    .filter(
      (tool) => !Object.values(TOOLS).some(({ name }) => name === tool) && !hasStrayStar(tool) && !meantTool(tool),
    )
    .map((tool): Rule & Reach => {
      const partial = regex !== undefined;
      if (tool === '*') return { effect, tool: 'mcp', pattern: '', partial };
      if (!tool.startsWith('mcp_')) return { effect, tool: 'native', cli: 'gemini', pattern: tool, partial };
      return { effect, tool: 'mcp', pattern: mcpPattern(tool, server ? [server] : servers), partial };
    });
  const all: (Rule & Reach)[] = [...found, ...(prefix === undefined ? others : [])];
  const widest =
    all.length > MOST_COMPARED
      ? all
      : all.filter(
          (rule, index) =>
            !all.some(
              (wide, at) =>
                at !== index &&
                !wide.partial &&
                covers(wide, rule) &&
                (at < index || rule.partial || !covers(rule, wide)),
            ),
        );
  const usual = effect === 'allow' ? ['default'] : MODES_BUT_PLAN;
  const narrowed = !!special || has('edit') !== has('write') || usual.some((mode) => modes?.includes(mode) === false);
  return {
    meaning: widest.map(({ partial, ...rule }) => rule),
    partial: narrowed || widest.some(({ partial }) => partial),
  };
}
