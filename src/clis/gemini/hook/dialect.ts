import { join, resolve } from 'node:path';
import { objectIn } from '../../../documents/json-value.ts';
import type { JsonObject } from '../../../model/entry.ts';
import type { Access } from '../../../model/hook.ts';
import {
  accessTo,
  type Dialect,
  namedFiles,
  REASON_PREFIX,
  resourceOf,
  searchOf,
  text,
  textsIn,
} from '../../common/hook-dialect.ts';
import { homeOf, POLICY, SETTINGS, systemFolder, trustFile } from '../files.ts';

/** `src/**\/*.ts` is every line of `**\/*.ts` under `src`. */
function readsOfGlob(glob: string, exclude: string[], ignored: boolean): Access {
  const names = glob.split('/');
  const open = names.findIndex((name) => /[*?[{]/.test(name));
  if (open < 0) return searchOf(glob, exclude, { ignored });
  const folder = names.slice(0, open).join('/');
  return searchOf(folder, [`./${names.slice(open).join('/')}`, ...exclude], { ignored });
}

function accessesOf(tool: string, args: JsonObject): Access[] {
  switch (tool) {
    case 'run_shell_command':
      return [{ tool: 'shell', input: text(args.command), powershell: process.platform === 'win32' }];
    case 'read_file':
      return accessTo('read', args.file_path);
    case 'write_file':
      return accessTo('write', args.file_path);
    case 'replace':
      return accessTo('edit', args.file_path);
    case 'read_many_files': {
      const exclude = textsIn(args.exclude).map((glob) => `!${glob}`);
      const ignored = objectIn(args.file_filtering_options).respect_git_ignore === false;
      return textsIn(args.include, args.paths).map((glob) => readsOfGlob(glob, exclude, ignored));
    }
    case 'grep_search':
    case 'search_file_content': {
      if (args.names_only === true) break;
      const globs = textsIn(args.include_pattern, args.include);
      const syntax = args.fixed_strings === true ? 'fixed' : 'extended';
      const [ignoreCase, ignored] = [args.case_sensitive !== true, args.no_ignore === true || globs.length > 0];
      return [searchOf(args.dir_path, globs, { patterns: [text(args.pattern)], syntax, ignoreCase, ignored })];
    }
    case 'web_fetch': {
      const words = textsIn(args.url, args.prompt).flatMap((prose) => prose.split(/\s+/));
      // Gemini takes a word as it stands. The model behind it may also drop the punctuation round a URL.
      const urls = words.flatMap((word) =>
        word.includes('://') ? [word, ...(word.match(/https?:\/\/[\w.@:%-]*\w/gi) ?? [])] : [],
      );
      return ['', ...urls].flatMap((url) => accessTo('fetch', url));
    }
    case 'google_web_search':
      return accessTo('fetch', '');
    case 'read_mcp_resource':
      return resourceOf(textsIn(args.uri)[0]?.split(':')[0]);
  }
  return namedFiles({ ...args, path: args.dir_path ?? args.path ?? null });
}

export const dialect: Dialect = {
  title: 'Gemini CLI',
  useOf({ cwd, tool_name, tool_input, mcp_context }) {
    const [start, tool, args, mcp] = [text(cwd), text(tool_name), objectIn(tool_input), objectIn(mcp_context)];
    const [folder = '.'] = tool === 'run_shell_command' ? textsIn(args.dir_path) : [];
    const named = mcp.server_name ? `${text(mcp.server_name)}__${text(mcp.tool_name)}` : undefined;
    const accesses: Access[] = named ? [{ tool: 'mcp', input: named }] : accessesOf(tool, args);
    return { start, cwd: resolve(start, folder), accesses };
  },
  reply: ({ reason }) => JSON.stringify({ decision: 'deny', reason: REASON_PREFIX + reason }),
  // With `-p`, a hook's ask waits for ever, and the hook is not told whether there is a terminal.
  asking: 'cannot',
  switches: {
    projectFiles: [SETTINGS, POLICY, '.gemini/.env'],
    userFiles: (place) => [
      ...[SETTINGS, POLICY, '.gemini/policies'].map((name) => join(homeOf(place), name)),
      trustFile(place),
      systemFolder(place),
    ],
    programs: ['gemini', 'gemini-cli'],
    options: /^--(?:experimental-)?acp$|^hooks disable/,
    variables: /\b(?:HOME|GEMINI_(?:CLI_HOME|CLI_SYSTEM_\w+|RESTRICTED_MODE))=/,
  },
};
