import type { NativeRule } from '../../../model/config.ts';
import {
  formatRule,
  MALFORMATIONS,
  type Malformation,
  mcpName,
  type ParsedRule,
  parseRule,
  testsParameter,
} from '../rule.ts';
import { matchesOwnExample } from './check.ts';
import { commandFlaw, type Flaw } from './command.ts';
import { domainFlaw, domainOf, pathFlaw, pathOfRegex, type RulePlace, type WrittenRule } from './target.ts';

/** Why a rule can never match, and the rules that say what it meant, if that is clear. */
export type DeadRule = Pick<NonNullable<NativeRule['dead']>, 'why' | 'spellings'>;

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

const TOOL_NAMES = new Set(TOOLS.values());

/** Other agents' names for its tools, in lower case and with no `_`. */
const FOREIGN_TOOLS = new Map(
  Object.entries({
    Bash: 'shell command runcommand runshellcommand shelltool',
    Read: 'readfile',
    Edit: 'editfile writefile',
    WebFetch: 'fetch readurl',
  }).flatMap(([tool, names]) => names.split(' ').map((name) => [name, tool])),
);

/** The input that a tool's plain rules test, and which therefore cannot be named. */
const MAIN_INPUT = /^(?:file_path|notebook_path|path|url)\s*:\s*/;

const spelled = (tool: string, { why, specifiers }: Flaw): DeadRule => ({
  why,
  spellings: specifiers?.map((specifier) => formatRule(tool, specifier === '*' ? undefined : specifier)),
});

/** `Bash:git diff.*`, where the text is often a regular expression. */
function colonForm(tool: string, text: string): DeadRule {
  const why = 'a rule has the form Tool(text), with no colon after the tool';
  if (/^\.?\*$/.test(text)) return { why, spellings: [tool] };
  if (tool === 'Bash') return spelled(tool, { why, specifiers: [text.includes('.*') ? `^${text}` : text] });
  const isRegex = PATH_RULE_OF.has(tool) && /\.\*|\\\./.test(text);
  return spelled(tool, { why, specifiers: isRegex ? pathOfRegex(text) : [text] });
}

function skipped(text: string, { tool, specifier = '' }: ParsedRule, malformed: Malformation): DeadRule {
  const why = MALFORMATIONS[malformed];
  if (malformed === 'no-domain') return spelled(tool, { why, specifiers: domainOf(specifier) });
  if (malformed === 'prefix-on-path') return spelled(tool, { why, specifiers: [specifier.replace(/:\*+/g, '*')] });

  if (malformed !== 'unclosed') return { why };
  // `Bash(helm uninstall)*` has its wildcard on the wrong side.
  const [, inside, wildcard] = /^([^)]*)\)( ?\*|:\*)$/.exec(text) ?? [];
  return { why, spellings: inside ? [`${inside}${wildcard})`] : text.includes(')') ? undefined : [`${text})`] };
}

/** What is wrong with a tool's name that is not one of `TOOLS` as it stands. */
function nameFlaw({ text, list }: WrittenRule, { tool, specifier, malformed }: ParsedRule): DeadRule | undefined {
  const name = tool.includes(':') ? tool.slice(0, tool.indexOf(':')) : tool;
  const known = TOOLS.get(name.trim().toLowerCase());
  if (known && name !== tool) return colonForm(known, text.slice(name.length + 1).trim());
  if (known) {
    return { why: `the tool is spelled ${known}`, spellings: [known + text.slice(tool.length)] };
  }
  const meant = FOREIGN_TOOLS.get(tool.toLowerCase().replaceAll('_', ''));
  if (meant) {
    // In the agents that spell it so, a command covers its arguments too.
    const tail = meant === 'Bash' && list !== 'allow' && specifier?.includes('*') === false ? ' *' : '';
    return {
      why: `Claude Code has no tool named ${tool}`,
      spellings: [formatRule(meant, specifier && specifier + tail)],
    };
  }
  if (tool.startsWith('mcp__') && !malformed && /[.:\s]/.test(tool) && !/\.\*/.test(tool)) {
    const why = 'Claude Code spells MCP names with "_" for a dot, colon or space';
    return { why, spellings: [mcpName(tool) + text.slice(tool.length)] };
  }
  if (/^mcp__.*\.\*$/.test(tool))
    return { why: 'it is a regular expression, and the only wildcard is *', spellings: [`${tool.slice(0, -2)}*`] };
  return /[\s/]|^\./.test(tool) && malformed !== 'empty' ? { why: MALFORMATIONS['lowercase-tool'] } : undefined;
}

/** The first thing that is wrong. A spelling may still have another. */
function firstFlaw(rule: WrittenRule, parsed: ParsedRule, place: RulePlace): DeadRule | undefined {
  const { text, list } = rule;
  const { tool, specifier, malformed } = parsed;
  if (text !== text.trim() && malformed !== 'empty') return { why: 'it has a stray space', spellings: [text.trim()] };
  const misnamed = TOOL_NAMES.has(tool) ? undefined : nameFlaw(rule, parsed);
  if (misnamed) return misnamed;
  if (specifier && (PATH_RULE_OF.has(tool) || tool === 'WebFetch') && MAIN_INPUT.test(specifier)) {
    const why = "a tool's path or URL cannot be tested by the name of its input";
    return spelled(tool, { why, specifiers: [specifier.replace(MAIN_INPUT, '').replace(/^\/(?!\/)/, '//')] });
  }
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
export function whyDead(rule: WrittenRule, parsed: ParsedRule, place: RulePlace): DeadRule | undefined {
  const first = firstFlaw(rule, parsed, place);
  if (!first) return undefined;
  let { spellings } = first;
  for (let step = 0; spellings && step < MAX_STEPS && spellings.length <= MAX_SPELLINGS; step++) {
    const next = spellings.map((text) => firstFlaw({ ...rule, text }, parseRule(text, rule.list), place));
    if (next.every((each) => each === undefined)) {
      if (spellings.every((text) => matchesOwnExample({ ...rule, text }, place))) return { why: first.why, spellings };
      break;
    }
    if (next.some((each) => each && !each.spellings)) break;
    spellings = spellings.flatMap((text, index) => next[index]?.spellings ?? text);
  }
  return { why: first.why };
}
