/** Each tool that a rule can name, with its other names. Case matters. */
const NAMES: Record<string, string> = {
  run_shell_command: 'Bash Shell ShellTool',
  monitor: 'Monitor MonitorTool',
  edit: 'Edit EditTool replace',
  write_file: 'Write WriteFile WriteFileTool',
  notebook_edit: 'NotebookEdit NotebookEditTool',
  read_file: 'Read ReadFile ReadFileTool',
  zoom_image: 'ZoomImage ZoomImageTool',
  grep_search: 'Grep GrepTool SearchFiles search_file_content',
  glob: 'Glob GlobTool FindFiles',
  list_directory: 'ListFiles ListFilesTool ReadFolder',
  web_fetch: 'WebFetch WebFetchTool',
  agent: 'Agent AgentTool Task TaskTool task',
};

const TOOLS = new Map(
  Object.entries(NAMES).flatMap(([tool, names]) => [tool, ...names.split(' ')].map((name) => [name, tool] as const)),
);

/** Names from other CLIs and older versions, which no tool has here, with the name that does the job. */
const FOREIGN: Record<string, string> = {
  multiedit: 'Edit',
  ls: 'ListFiles',
  lstool: 'ListFiles',
  readmanyfiles: 'Read',
  readmanyfilestool: 'Read',
  fetch: 'WebFetch',
  googlewebsearch: 'WebSearch',
  runshell: 'run_shell_command',
  runcommand: 'run_shell_command',
};

export const SHELL = 'run_shell_command';

/** Any other name stands for itself, as an extension may bring such a tool. */
export const toolNamed = (name: string): string => TOOLS.get(name) ?? name;

/** For a name that is no tool's, such as `bash`: the name that was meant. */
export function meantBy(name: string): string | undefined {
  if (TOOLS.has(name)) return undefined;
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  const meant = [...TOOLS].find(([known]) => plain(known) === plain(name))?.[1];
  if (meant) return meant === SHELL ? meant : NAMES[meant]?.split(' ')[0];
  return Object.hasOwn(FOREIGN, plain(name)) ? FOREIGN[plain(name)] : undefined;
}

/** The tools whose rules bear on a use of this one. */
export function ruleToolsFor(tool: string): string[] {
  if (tool === 'write_file') return [tool, 'edit'];
  return tool === 'list_directory' ? [tool, 'read_file'] : [tool];
}

/** A rule's text, taken apart. */
export interface ParsedRule {
  /** As written. */
  name: string;
  tool: string;
  /** Empty for the whole tool. */
  specifier: string;
  unclosed: boolean;
}

export function parseRule(text: string): ParsedRule {
  const rule = text.trim();
  const open = rule.indexOf('(');
  const name = open < 0 ? rule : rule.slice(0, open).trim();
  const [tool, unclosed] = [toolNamed(name), open >= 0 && !rule.endsWith(')')];
  const specifier = open < 0 ? '' : rule.slice(open + 1, unclosed ? undefined : -1);
  return { name, tool, specifier: tool === SHELL ? specifier.replaceAll(':*', ' *') : specifier, unclosed };
}
