import { join, resolve } from 'node:path';
import { objectIn } from '../../../documents/json-value.ts';
import type { JsonObject } from '../../../model/entry.ts';
import type { Access } from '../../../model/hook.ts';
import {
  accessTo,
  type Dialect,
  namedFiles,
  patchAccesses,
  REASON_PREFIX,
  searchOf,
  text,
  textsIn,
} from '../../common/hook-dialect.ts';
import { userPath } from '../files.ts';

export const PLUGIN = 'plugins/git-setup-cli.js';
const CONFIGS = ['opencode.json', 'opencode.jsonc'];
/** Any other plugin runs in the same process as ours. */
const IN_A_FOLDER = [...CONFIGS, 'plugin', 'plugins'];

function accessesOf(tool: string, args: JsonObject): Access[] {
  switch (tool) {
    case 'bash':
      return [{ tool: 'shell', input: text(args.command), powershell: process.platform === 'win32' }];
    case 'read':
      return accessTo('read', args.filePath);
    case 'write':
      return accessTo('write', args.filePath);
    case 'edit':
    case 'multiedit':
      return accessTo('edit', args.filePath);
    case 'apply_patch':
    case 'patch':
      return patchAccesses(args.patchText);
    case 'grep':
      return [searchOf(args.path, textsIn(args.include), { patterns: [text(args.pattern)] })];
    case 'webfetch':
      return accessTo('fetch', args.url);
    case 'websearch':
    case 'codesearch':
      return accessTo('fetch', '');
    case 'plan_enter':
    case 'plan_exit':
      return [];
  }
  return tool.includes('_') ? [{ tool: 'mcp', input: tool, naming: { separator: '_' } }] : namedFiles(args);
}

/** The payload is made by our plugin, and the reply is the message that it throws. */
export const dialect: Dialect = {
  title: 'OpenCode',
  useOf({ directory, tool, args, auto }) {
    const start = text(directory);
    const [folder = '.'] = tool === 'bash' ? textsIn(objectIn(args).workdir) : [];
    const accesses = accessesOf(text(tool), objectIn(args));
    return { start, cwd: resolve(start, folder), accesses, mode: auto ? 'auto' : undefined };
  },
  reply: ({ reason }) => REASON_PREFIX + reason,
  asking: 'cannot',
  objectsToAsk: ({ mode }) =>
    mode === 'auto' ? 'With --auto nobody would be asked, so ask the user to do it.' : undefined,
  switches: {
    projectFiles: [...CONFIGS, ...IN_A_FOLDER.map((name) => `.opencode/${name}`)],
    userFiles: (place) =>
      ['config.json', ...IN_A_FOLDER].flatMap((name) => [userPath(place, name), join(place.home, '.opencode', name)]),
    programs: ['opencode', 'opencode-ai'],
    options: /^--pure$/,
    variables: /\b(?:HOME|OPENCODE_(?:PURE|DISABLE_PROJECT_CONFIG)|XDG_CONFIG_HOME)=/,
  },
};
