/** Files beside a CLI's settings that also bear on what an agent may do, such as skills. Only `diff` reads them. */
export interface SideFiles {
  /** A file, or a folder to search, from the folder that the CLI starts in. */
  path: string;
  /** In a folder: the files that count, and how many folders down they may be. */
  names?: RegExp;
  depth?: number;
  /** What a file says that loosens, each in a few words. */
  grants?(text: string): string[];
  /** The same for what tightens. */
  limits?(text: string): string[];
}

export const linesMatching =
  (pattern: RegExp) =>
  (text: string): string[] =>
    text.split('\n').flatMap((line) => (pattern.test(line.trim()) ? line.trim() : []));

/** The text between the `---` lines that start a Markdown file. It keeps the first line break. */
export const frontMatterOf = (text: string): string => /^\s*---.*([\s\S]*?)(?:\n---|$)/.exec(text)?.[1] ?? '';

/** What front matter has under a key, on one line. The CLIs take more than valid YAML, so it is not parsed as that. */
function fieldOf(text: string, key: string): string {
  const header = frontMatterOf(text);
  const start = header.search(new RegExp(`(?<=(?:^|[{,])[ \\t]{0,8}["']?${key}["']?[ \\t]{0,8}:)`, 'm'));
  const [value = ''] = start < 0 ? [] : header.slice(start).split(/\n(?=["'\w])/, 1);
  return value.replace(/\s+/g, ' ').trim();
}

/** The entries of `Read, Bash(git add:*)`, or of the same as a YAML list. */
const toolsIn = (list: string): string[] => list.replaceAll(':*)', ' *)').match(/[\w*][\w*.-]*(?:\([^)]*\))?/g) ?? [];

const CAREFUL_MODE = /^["']?(?:default|plan|dontAsk)["']?$/;

/** Markdown files whose front matter can allow tools, set a mode, or bring hooks and MCP servers under these keys. */
export const frontMatter = (path: string, keys: string[]): SideFiles => ({
  path,
  ...(path.endsWith('/skills') ? { names: /^skill\.md$/i, depth: 1 } : { names: /\.md$/, depth: 4 }),
  grants: (text) =>
    keys.flatMap((key) => {
      const value = fieldOf(text, key);
      const values = /^allowed/.test(key) ? toolsIn(value) : value && !CAREFUL_MODE.test(value) ? [value] : [];
      return values.map((one) => `${key}: ${one}`);
    }),
  limits(text) {
    const hooks = keys.includes('hooks') ? fieldOf(text, 'hooks') : '';
    return hooks.includes('PreToolUse') ? [`hooks: ${hooks}`] : [];
  },
});

/** The file tools refuse what such a file lists. */
export const ignoreFile = (path: string): SideFiles => ({
  path,
  grants: linesMatching(/^!/),
  limits: linesMatching(/^[^!#]/),
});
