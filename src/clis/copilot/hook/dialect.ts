import { objectIn } from '../../../documents/json-value.ts';
import type { Json } from '../../../model/entry.ts';
import type { Access } from '../../../model/hook.ts';
import {
  accessTo,
  type Dialect,
  patchAccesses,
  REASON_PREFIX,
  searchOf,
  text,
  textsIn,
} from '../../common/hook-dialect.ts';
import { HOOK_FILE, SETTINGS_FILES, USER_HOOK_FILE, userPath } from '../files.ts';
import { overriddenDeny } from './own-denies.ts';

/** Copilot names a server's tool `server-tool`, and cuts a long name short. */
const MAX_TOOL_NAME = 64;
const KEPT = 60;

function accessesOf(tool: string, given: Json | undefined): Access[] {
  const args = objectIn(given);
  switch (tool) {
    case 'bash':
    case 'powershell':
      return [{ tool: 'shell', input: text(args.command), powershell: tool === 'powershell' }];
    // Text that is typed into a shell that is already open.
    case 'write_bash':
    case 'write_powershell':
      return textsIn(args.input).map((keys) => ({
        tool: 'shell',
        input: keys.replaceAll('{enter}', '\n'),
        powershell: tool === 'write_powershell',
      }));
    case 'view':
      return accessTo('read', args.path);
    case 'create':
      return accessTo('write', args.path);
    case 'edit':
      return accessTo('edit', args.path);
    case 'apply_patch':
      return patchAccesses(args.input ?? given);
    case 'glob':
    case 'grep':
    case 'rg': {
      const [first = '.', ...more] = textsIn(args.paths, args.path);
      const query = { patterns: textsIn(args.pattern), ignoreCase: args['-i'] === true };
      return [first, ...more].flatMap((path) =>
        args.output_mode === 'content' ? searchOf(path, textsIn(args.glob), query) : accessTo('read', path),
      );
    }
    case 'web_fetch':
      return accessTo('fetch', args.url);
    case 'web_search':
      return accessTo('fetch', '');
  }
  const naming = { separator: '-', kept: tool.length >= MAX_TOOL_NAME ? KEPT : undefined };
  if (tool.includes('-')) return [{ tool: 'mcp', input: tool, naming }];
  // A tool of a later version may do anything to a file that it is given.
  return textsIn(args.path).flatMap((path) => accessTo('edit', path));
}

export const dialect: Dialect = {
  title: 'GitHub Copilot CLI',
  useOf: ({ cwd, toolName, toolArgs }) => ({
    start: text(cwd),
    cwd: text(cwd),
    accesses: accessesOf(text(toolName), toolArgs),
  }),
  reply: ({ effect, reason }) =>
    JSON.stringify({ permissionDecision: effect, permissionDecisionReason: REASON_PREFIX + reason }),
  asking: 'prompts',
  promptsPerHook: true,
  objectsToAsk: overriddenDeny,
  switches: {
    projectFiles: [HOOK_FILE, ...SETTINGS_FILES],
    userFiles: (place) => [USER_HOOK_FILE, 'settings.json', 'config.json'].map((name) => userPath(place, name)),
    programs: ['copilot'],
    options: /^--config-dir\b|^disable(?:_?all|d)_?hooks\b/i,
    variables: /\b(?:COPILOT_)?HOME=/,
  },
};
