import type { Call } from '../../model/call.ts';

export const SHELL = 'run_shell_command';

/** The built-in tools that have a neutral name, each with the name of its class, which some settings take too. */
export const TOOLS = {
  shell: { name: SHELL, className: 'ShellTool' },
  write: { name: 'write_file', className: 'WriteFileTool' },
  edit: { name: 'replace', className: 'EditTool' },
  read: { name: 'read_file', className: 'ReadFileTool' },
  fetch: { name: 'web_fetch', className: 'WebFetchTool' },
} satisfies Record<Exclude<Call['tool'], 'mcp'>, object>;

export const CLASS_NAMES = new Map<string, string>([
  ...Object.values(TOOLS).map(({ name, className }) => [className, name] as const),
  ['LSTool', 'list_directory'],
  ['GlobTool', 'glob'],
  ['GrepTool', 'grep_search'],
  ['WebSearchTool', 'google_web_search'],
]);

/** What people write who know another CLI. */
const FOREIGN_NAMES = new Map([
  ...['Bash', 'bash', 'Shell', 'shell'].map((name) => [name, SHELL] as const),
  ['Edit', 'replace'],
  ['Write', 'write_file'],
  ['WriteFile', 'write_file'],
  ['Read', 'read_file'],
  ['ReadFile', 'read_file'],
  ['WebFetch', 'web_fetch'],
  ['WebSearch', 'google_web_search'],
]);

/** The tool that a wrong name stands for: `Bash`, `ShellTool`, `mcp__tracker__list`. */
export function meantTool(name: string): string | undefined {
  const [, server, tool = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? /^(?!mcp_)(.+?)__(.+)$/.exec(name) ?? [];
  return server ? mcpToolName(server, tool) : (CLASS_NAMES.get(name) ?? FOREIGN_NAMES.get(name));
}

export const mcpToolName = (server: string, tool: string): string =>
  server === '*' && tool === '*' ? 'mcp_*' : `mcp_${server}_${tool}`;

/** A `*` is a wildcard only alone, in `mcp_*` and in `mcp_SERVER_*`. */
export const hasStrayStar = (name: string): boolean => name.includes('*') && !/^(?:mcp_(?:[^*]+_)?)?\*$/.test(name);

/** `server__tool`, `server`, or empty for every server. Where no known server fits, the first `_` ends its name. */
export function mcpPattern(name: string, servers: string[]): string {
  const rest = name.slice('mcp_'.length);
  if (rest === '*') return '';
  const server = rest.endsWith('_*')
    ? rest.slice(0, -2)
    : (servers.find((known) => rest.startsWith(`${known}_`)) ?? rest.split('_', 1).join());
  const tool = rest.slice(server.length + 1);
  return tool === '*' ? server : `${server}__${tool}`;
}
