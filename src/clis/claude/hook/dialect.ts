import { objectIn } from '../../../documents/json-value.ts';
import type { JsonObject } from '../../../model/entry.ts';
import type { Access } from '../../../model/hook.ts';
import {
  accessTo,
  type Dialect,
  namedFiles,
  preToolUseReply,
  resourceOf,
  searchOf,
  text,
  textsIn,
} from '../../common/hook-dialect.ts';
import { LOCAL_SETTINGS, SHARED_SETTINGS, userSettings } from '../files.ts';
import { lostAsk } from './lost-ask.ts';

function accessesOf(tool: string, args: JsonObject): Access[] {
  switch (tool) {
    case 'Bash':
      return accessTo('shell', args.command);
    case 'Monitor':
      return args.command === undefined
        ? accessTo('fetch', objectIn(args.ws).url ?? '')
        : accessTo('shell', args.command);
    case 'PowerShell':
      return [{ tool: 'shell', input: text(args.command), powershell: true }];
    case 'Read':
      return accessTo('read', args.file_path);
    case 'Write':
      return accessTo('write', args.file_path);
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
      return accessTo('edit', args.file_path ?? args.notebook_path);
    case 'Grep': {
      if (args.output_mode !== 'content') return namedFiles(args);
      const globs = textsIn(args.glob).flatMap((all) => all.split(all.includes('{') ? /\s+/ : /[\s,]+/));
      return [searchOf(args.path, globs, { patterns: [text(args.pattern)], ignoreCase: args['-i'] === true })];
    }
    case 'WebFetch':
      return accessTo('fetch', args.url);
    case 'WebSearch':
      return ['', ...textsIn(args.allowed_domains)].flatMap((host) => accessTo('fetch', host));
    case 'ReadMcpResourceTool':
      return resourceOf(args.server);
  }
  return tool.startsWith('mcp__') ? [{ tool: 'mcp', input: tool.slice('mcp__'.length) }] : namedFiles(args);
}

export const dialect: Dialect = {
  title: 'Claude Code',
  useOf({ cwd, tool_name, tool_input, tool_use_id, permission_mode }, { env }) {
    // Copilot runs Claude Code's hooks too. It has a declaration and rules of its own.
    if (tool_use_id === undefined && env.COPILOT_PROJECT_DIR) return undefined;
    const accesses = accessesOf(text(tool_name), objectIn(tool_input));
    return { start: env.CLAUDE_PROJECT_DIR || text(cwd), cwd: text(cwd), accesses, mode: textsIn(permission_mode)[0] };
  },
  reply: preToolUseReply,
  asking: 'prompts',
  objectsToAsk: lostAsk,
  grantsScripts: true,
  switches: {
    projectFiles: [LOCAL_SETTINGS, SHARED_SETTINGS],
    userFiles: (place) => [userSettings(place), '/etc/claude-code', '/Library/Application Support/ClaudeCode'],
    programs: ['claude', 'claude-code'],
    options: /^--(?:bare$|safe-mode$|setting-sources\b|settings[ =].*disableAllHooks)/s,
    variables: /\b(?:HOME|CLAUDE_(?:CODE_SIMPLE|CODE_SAFE_MODE|CONFIG_DIR))=/,
  },
};
