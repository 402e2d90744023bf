import { join, resolve } from 'node:path';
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
import { defaultsFile, SETTINGS, trustFile, userSettingsFile } from '../files.ts';

/** A name that is too long, or holds an odd character, is cut to fit and ends in a hash. */
const MAX_TOOL_NAME = 63;
const HASH = /_[a-z\d]{7}$/;

function mcpAccesses(tool: string): Access[] {
  const name = tool.slice('mcp__'.length);
  const bare = name.replace(HASH, '');
  const naming = { separator: '__', kept: tool.length >= MAX_TOOL_NAME ? bare.length : undefined };
  return [...new Set([name, bare])].map((input) => ({ tool: 'mcp', input, naming }));
}

function accessesOf(tool: string, args: JsonObject): Access[] {
  switch (tool) {
    case 'run_shell_command':
    case 'monitor':
      return [{ tool: 'shell', input: text(args.command), powershell: process.platform === 'win32' }];
    case 'read_file':
      return accessTo('read', args.file_path);
    case 'write_file':
      return accessTo('write', args.file_path);
    case 'edit':
    case 'notebook_edit':
      return accessTo('edit', args.file_path ?? args.notebook_path);
    case 'grep_search':
      return [searchOf(args.path, textsIn(args.glob), { patterns: [text(args.pattern)], ignoreCase: true })];
    case 'web_fetch':
      return accessTo('fetch', args.url);
    case 'web_search':
      return accessTo('fetch', '');
    case 'read_mcp_resource':
      return resourceOf(args.server_name);
  }
  return tool.startsWith('mcp__') ? mcpAccesses(tool) : namedFiles(args);
}

export const dialect: Dialect = {
  title: 'Qwen Code',
  useOf({ cwd, tool_name, tool_input, permission_mode }) {
    const [start, args] = [text(cwd), objectIn(tool_input)];
    const accesses = accessesOf(text(tool_name), args);
    const [folder = '.'] = accesses[0]?.tool === 'shell' ? textsIn(args.directory) : [];
    return { start, cwd: resolve(start, folder), accesses, mode: textsIn(permission_mode)[0] };
  },
  reply: preToolUseReply,
  asking: 'prompts-again',
  modes: {
    default: 'default',
    plan: 'plan',
    auto: 'auto',
    'auto-edit': 'acceptEdits',
    auto_edit: 'acceptEdits',
    yolo: 'bypassPermissions',
  },
  looseAllows: true,
  switches: {
    projectFiles: [SETTINGS, '.qwen/.env'],
    userFiles: (place) => [
      userSettingsFile(place),
      join(userSettingsFile(place), '../.env'),
      trustFile(place),
      defaultsFile(place),
      '/etc/qwen-code',
    ],
    programs: ['qwen', 'qwen-code'],
    options: /^--(?:bare|safe-mode)$/,
    variables: /\b(?:HOME|QWEN_(?:HOME|CODE_SIMPLE|CODE_SAFE_MODE|CODE_SYSTEM_\w+))=/,
  },
};
