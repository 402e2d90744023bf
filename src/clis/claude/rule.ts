import type { Effect } from '../../model/rule.ts';

/** Why Claude Code skips a rule. */
export const MALFORMATIONS = {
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

export type Malformation = keyof typeof MALFORMATIONS;

export interface ParsedRule {
  tool: string;
  /** What is between the parentheses, with `\(`, `\)` and `\\` resolved. Absent for the whole tool, `Tool(*)` too. */
  specifier?: string;
  /** Set when Claude Code skips the rule. `tool` and `specifier` are then a best guess at what was meant. */
  malformed?: Malformation;
}

const PATH_TOOLS = ['Read', 'Edit', 'Write', 'Glob', 'NotebookRead', 'NotebookEdit'];

/** An MCP server's or tool's name as Claude Code spells it in rules: `docs.site` is `docs_site`. */
export const mcpName = (name: string): string => name.replace(/[^\w*-]/g, '_');

/** The inputs that a rule can test by name, apart from the command, path or URL that a plain rule tests. */
const PARAMETERS: Record<string, string> = {
  Bash: 'timeout description run_in_background dangerouslyDisableSandbox',
  PowerShell: 'timeout description run_in_background dangerouslyDisableSandbox',
  Write: 'content',
  Edit: 'old_string new_string replace_all',
  Read: 'offset limit pages',
  NotebookEdit: 'cell_id new_source cell_type edit_mode',
  Glob: 'pattern',
};

/** An ask or deny such as `Write(content:TODO*)`, which tests one input of the tool. */
export function testsParameter({ tool, specifier = '' }: ParsedRule, effect: Effect): boolean {
  const name = effect === 'allow' ? undefined : /^(\w+)\s*:/.exec(specifier)?.[1];
  return name !== undefined && Object.hasOwn(PARAMETERS, tool) && `${PARAMETERS[tool]}`.split(' ').includes(name);
}

/** Whether an odd number of backslashes stands before `index`. */
export function isEscaped(text: string, index: number): boolean {
  let start = index;
  while (text[start - 1] === '\\') start--;
  return (index - start) % 2 === 1;
}

function malformation(tool: string, content: string | undefined, effect: Effect): Malformation | undefined {
  if (content === '') return 'empty-parentheses';
  if (effect === 'allow' && tool.includes('*') && !/^mcp__[^*]+__/.test(tool)) return 'wildcard-tool';
  if (tool.startsWith('mcp__')) {
    const onOneTool = effect !== 'allow' && tool.split('__').length > 2;
    return content === undefined || onOneTool ? undefined : 'mcp-parentheses';
  }
  if (/^\p{Ll}/u.test(tool) && !tool.includes('_')) return 'lowercase-tool';
  if (content === undefined || content === '*') return undefined;
  if (tool === 'Bash' && content === ':*') return 'empty-prefix';
  if (tool === 'WebFetch' && !content.startsWith('domain:')) return 'no-domain';
  if (tool === 'WebSearch' && /[*?]/.test(content)) return 'search-wildcard';
  return PATH_TOOLS.includes(tool) && content.includes(':*') ? 'prefix-on-path' : undefined;
}

/** `effect` matters because a tool name may hold a `*` in an ask or deny, but not in an allow. */
export function parseRule(text: string, effect: Effect = 'deny'): ParsedRule {
  if (text.trim() === '') return { tool: '', malformed: 'empty' };
  const open = text.indexOf('(');
  const tool = open < 0 ? text : text.slice(0, open);
  const closed = text.endsWith(')') && !isEscaped(text, text.length - 1);
  const content = open < 0 ? undefined : text.slice(open + 1, closed ? -1 : undefined);
  const unclosed = tool.includes(')') || (open >= 0 && !closed);
  const malformed = unclosed ? 'unclosed' : malformation(tool, content, effect);
  const rule: ParsedRule = { tool };
  if (content && content !== '*')
    rule.specifier = content.includes('\\') ? content.replace(/\\([()\\])/g, '$1') : content;
  if (malformed) rule.malformed = malformed;
  return rule;
}

/** The text that `parseRule` reads back as this tool and specifier. */
export const formatRule = (tool: string, specifier?: string): string =>
  specifier === undefined ? tool : `${tool}(${specifier.replace(/[()]|\\(?=[()\\]|$)/g, '\\$&')})`;

/** One spelling for rules that mean exactly the same. A malformed rule stays as it is. */
export function canonical(text: string): string {
  if (/^\w+\((?!\.\/|\*\))[^():\\]*\)$/.test(text)) return text;
  const { tool, specifier, malformed } = parseRule(text);
  if (malformed) return text;
  // Allowing `Edit(*)` stops at the working folders, and allowing `Edit` does not.
  if (specifier === undefined) return PATH_TOOLS.includes(tool) ? text : tool;
  if (tool === 'Bash' && specifier.endsWith(':*')) {
    // Before `:*`, a star is plain text and spaces are not trimmed.
    const prefix = specifier.slice(0, -2);
    if (!/[*\\]|^\s|\s$|\s\s|[^\S ]/.test(prefix)) return formatRule(tool, `${prefix} *`);
  }
  const isPath = tool === 'Read' || tool === 'Edit';
  return formatRule(tool, isPath ? specifier.replace(/^\.\/(?=[\w.-])(?!\.\/)/, '') : specifier);
}
