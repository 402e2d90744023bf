import { objectIn } from '../../../documents/json-value.ts';
import type { JsonObject } from '../../../model/entry.ts';
import type { Access } from '../../../model/hook.ts';
import {
  accessTo,
  type Dialect,
  namedFiles,
  patchAccesses,
  preToolUseReply,
  resourceOf,
  text,
} from '../../common/hook-dialect.ts';
import { userPath } from '../files.ts';

/** A longer name is cut, and ends in a hash. */
const MAX_TOOL_NAME = 64;
const KEPT = 46;

function accessesOf(tool: string, args: JsonObject): Access[] {
  if (tool === 'Bash') return [{ tool: 'shell', input: text(args.command), powershell: process.platform === 'win32' }];
  if (tool === 'apply_patch') return patchAccesses(args.command);
  if (tool === 'web_search') return accessTo('fetch', '');
  if (tool === 'read_mcp_resource') return resourceOf(args.server);
  if (!tool.startsWith('mcp__')) return namedFiles(args);
  const naming = { separator: '__', kept: tool.length >= MAX_TOOL_NAME ? KEPT : undefined };
  return [{ tool: 'mcp', input: tool.slice('mcp__'.length), naming }];
}

const FILES = ['config.toml', 'hooks.json', 'rules'];

export const dialect: Dialect = {
  title: 'Codex',
  useOf: ({ cwd, tool_name, tool_input }, process) => ({
    start: process.cwd,
    cwd: text(cwd),
    accesses: accessesOf(text(tool_name), objectIn(tool_input)),
  }),
  reply: preToolUseReply,
  asking: 'cannot',
  switches: {
    projectFiles: FILES.map((name) => `.codex/${name}`),
    userFiles: (place) => [...FILES.map((name) => userPath(place, name)), '/etc/codex'],
    programs: ['codex'],
    options:
      /^--ignore-(?:rules|user-config)$|^(?:--)?disable[ =](?:codex_)?hooks$|^(?:-c|--config)[ =]?(?:features|hooks)\b.*hooks|^(?:-c|--config)[ =]?hooks\b/s,
    variables: /\b(?:CODEX_)?HOME=/,
  },
};
