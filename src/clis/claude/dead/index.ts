import type { Place } from '../../../model/place.ts';
import type { LayerRule } from '../layers.ts';
import { formatRule, type Malformation, type ParsedRule, parseRule, testsParameter } from '../rule.ts';
import { commandFlaw, type Flaw } from './command.ts';
import { domainFlaw, domainOf, pathFlaw, pathOfRegex } from './target.ts';

/** Why a rule can never match, and the rules that say what it meant, if that is clear. */
export interface Death {
  why: string;
  spellings?: string[];
}

/** The tool whose path rules Claude Code consults for each tool that takes a path. */
const PATH_RULE_OF = new Map([
  ...['Edit', 'Write', 'MultiEdit', 'NotebookEdit'].map((tool) => [tool, 'Edit'] as const),
  ...['Read', 'Glob', 'NotebookRead'].map((tool) => [tool, 'Read'] as const),
]);
const TOOLS = new Map(
  [...PATH_RULE_OF.keys(), 'Bash', 'Grep', 'WebFetch', 'WebSearch', 'Task', 'Agent', 'TodoWrite', 'Skill'].map(
    (tool) => [tool.toLowerCase(), tool],
  ),
);

const SKIPPED: Record<Malformation, string> = {
  empty: 'it is empty',
  unclosed: 'it does not end at a closing parenthesis',
  'empty-parentheses': 'its parentheses are empty',
  'lowercase-tool': 'it does not start with the name of a tool',
  'wildcard-tool': 'an allow takes no wildcard for the tool',
  'empty-prefix': 'nothing stands before ":*"',
  'prefix-on-path': '":*" is for commands, not paths',
  'no-domain': 'a host needs "domain:" before it',
  'search-wildcard': 'WebSearch takes no wildcard',
  'mcp-parentheses': 'this MCP rule takes no parentheses',
};

const spelled = (tool: string, { why, specifiers }: Flaw): Death => ({
  why,
  spellings: specifiers?.map((specifier) => formatRule(tool, specifier === '*' ? undefined : specifier)),
});

/** `Bash:git diff.*`, where the text is often a regular expression. */
function colonForm(tool: string, text: string): Death {
  const why = 'a rule has the form Tool(text), with no colon after the tool';
  if (/^\.?\*$/.test(text)) return { why, spellings: [tool] };
  if (tool === 'Bash') return spelled(tool, { why, specifiers: [text.includes('.*') ? `^${text}` : text] });
  const isRegex = PATH_RULE_OF.has(tool) && /\.\*|\\\./.test(text);
  return spelled(tool, { why, specifiers: isRegex ? pathOfRegex(text) : [text] });
}

function skipped(text: string, { tool, specifier = '' }: ParsedRule, malformed: Malformation): Death {
  const why = SKIPPED[malformed];
  if (malformed === 'no-domain') return spelled(tool, { why, specifiers: domainOf(specifier) });
  if (malformed === 'prefix-on-path') return spelled(tool, { why, specifiers: [specifier.replace(/:\*+/g, '*')] });
  if (malformed === 'search-wildcard') return { why };
  return { why, spellings: malformed === 'unclosed' && !text.includes(')') ? [`${text})`] : undefined };
}

/** The first thing that is wrong. A spelling may still have another. */
function firstDeath(rule: LayerRule, parsed: ParsedRule, place: Place): Death | undefined {
  const { text, list } = rule;
  const { tool, specifier, malformed } = parsed;
  if (text !== text.trim() && malformed !== 'empty') return { why: 'it has a stray space', spellings: [text.trim()] };
  const name = tool.includes(':') ? tool.slice(0, tool.indexOf(':')) : tool;
  const known = TOOLS.get(name.trim().toLowerCase());
  if (known && name !== tool) return colonForm(known, text.slice(name.length + 1).trim());
  if (known && known !== tool) {
    return { why: `the tool is spelled ${known}`, spellings: [known + text.slice(tool.length)] };
  }
  if (/[\s/]|^\./.test(tool) && malformed !== 'empty') return { why: SKIPPED['lowercase-tool'] };
  if (malformed) return skipped(text, parsed, malformed);
  if (specifier === undefined || testsParameter(parsed, list)) return undefined;
  const pathTool = PATH_RULE_OF.get(tool);
  if (pathTool && pathTool !== tool) {
    const why = `only ${pathTool} rules take a path, and they cover ${tool} too`;
    return spelled(pathTool, { why, specifiers: specifier.startsWith('!') ? undefined : [specifier] });
  }
  let flaw: Flaw | undefined;
  if (tool === 'Bash') flaw = commandFlaw(specifier, list === 'allow');
  else if (tool === 'WebFetch') flaw = domainFlaw(specifier);
  else if (pathTool) flaw = pathFlaw(specifier, rule, place);
  return flaw && spelled(tool, flaw);
}

const MAX_STEPS = 6;
const MAX_SPELLINGS = 16;

/** Mends one flaw after another, so that `write(*.{a,b}` ends as `Edit(*.a)` and `Edit(*.b)`. */
export function deathOf(rule: LayerRule, parsed: ParsedRule, place: Place): Death | undefined {
  const death = firstDeath(rule, parsed, place);
  if (!death) return undefined;
  let { spellings } = death;
  for (let step = 0; spellings && step < MAX_STEPS && spellings.length <= MAX_SPELLINGS; step++) {
    const next = spellings.map((text) => firstDeath({ ...rule, text }, parseRule(text, rule.list), place));
    if (next.every((each) => each === undefined)) return { why: death.why, spellings };
    if (next.some((each) => each && !each.spellings)) break;
    spellings = spellings.flatMap((text, index) => next[index]?.spellings ?? text);
  }
  return { why: death.why };
}
