import { join } from 'node:path';
import * as v from 'valibot';
import { unlessRefused } from '../../basics/errors.ts';
import { readJson } from '../../documents/json-read.ts';
import { membersOf, valueAt } from '../../documents/json-value.ts';
import type { Call } from '../../model/call.ts';
import type { PastCall } from '../../model/history.ts';
import type { Place } from '../../model/place.ts';
import { absolute } from '../../text/path.ts';
import { ARGUMENTS, checkedText, type HistoryReader } from '../common/history.ts';
import { homeOf } from './files.ts';

const TOOL_CALL = v.object({
  id: v.string(),
  name: v.string(),
  args: v.optional(ARGUMENTS, {}),
  status: v.string(),
  result: v.optional(v.unknown()),
});
const RECORD = v.object({ toolCalls: v.optional(v.array(TOOL_CALL), []) });
type ToolCall = v.InferOutput<typeof TOOL_CALL>;

/** A chat does not name its project. A file beside it does, and so does one list of all projects. */
function folders(place: Place): { path: string; project: string }[] {
  const top = join(homeOf(place), '.gemini');
  const read = (...names: string[]): Buffer | undefined => unlessRefused(() => place.disk.read(join(top, ...names)));
  const list = read('projects.json');
  const names = list && unlessRefused(() => valueAt(readJson(list, 'projects.json').value, ['projects']));
  const listed = new Map(membersOf(names).map(([project, name]) => [name, project]));
  return place.disk.list(join(top, 'tmp')).flatMap(({ name }) => {
    const project = read('tmp', name, '.project_root')?.toString().trim() || listed.get(name);
    return project ? { path: join(top, 'tmp', name, 'chats'), project } : [];
  });
}

function callsOf({ name, args }: ToolCall): Call[] {
  if (name === 'run_shell_command') return [{ tool: 'shell', input: checkedText(args.command) }];
  if (name === 'web_fetch') {
    const urls = checkedText(args.url ?? args.prompt).match(/https?:\/\/\S+/g) ?? [];
    return urls.map((input) => ({ tool: 'fetch', input }));
  }
  // As Gemini CLI does, the server's name ends at the first underscore.
  const [, server, tool] = /^mcp_([^_]+)_(.+)$/.exec(name) ?? [];
  return tool ? [{ tool: 'mcp', input: `${server}__${tool}` }] : [];
}

function outcomeOf({ status, result }: ToolCall): PastCall['outcome'] {
  if (status === 'success') return 'ran';
  const text = JSON.stringify(result ?? '');
  if (status === 'cancelled') return /User (?:denied|did not allow)/.test(text) ? 'declined' : 'refused';
  return status === 'error' && !/denied by policy|Tool execution blocked/.test(text) ? 'ran' : 'refused';
}

export const history: HistoryReader = {
  folders,
  marks: /"toolCalls"/,
  read(record, session) {
    for (const toolCall of v.parse(RECORD, record).toolCalls) {
      const folder = absolute(checkedText(toolCall.args.dir_path ?? '.'), session.folder, '/');
      for (const [index, call] of callsOf(toolCall).entries())
        session.add(`${toolCall.id} ${index}`, { ...call, folder, outcome: outcomeOf(toolCall) });
    }
  },
};
