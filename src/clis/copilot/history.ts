import * as v from 'valibot';
import type { Call } from '../../model/call.ts';
import { ARGUMENTS, checkedText, type HistoryReader, settle } from '../common/history.ts';
import { userPath } from './files.ts';

const RECORD = v.object({ type: v.string(), data: ARGUMENTS });
const CONTEXT = v.object({ cwd: v.string() });
const ANSWER = v.object({ result: v.object({ kind: v.string() }), decisionSource: v.optional(v.string()) });

function callOf(data: Record<string, unknown>): Call | undefined {
  const argument = (name: string): string => checkedText(v.parse(ARGUMENTS, data.arguments)[name]);
  if (data.toolName === 'bash') return { tool: 'shell', input: argument('command') };
  if (data.toolName === 'web_fetch') return { tool: 'fetch', input: argument('url') };
  if (!data.mcpServerName) return undefined;
  return { tool: 'mcp', input: `${checkedText(data.mcpServerName)}__${checkedText(data.mcpToolName)}` };
}

export const history: HistoryReader = {
  folders: (place) => [{ path: userPath(place, 'session-state') }],
  marks: /"(?:session\.start|tool\.execution_start|permission\.completed)"|Denied by preToolUse/,
  read(record, session) {
    const { type, data } = v.parse(RECORD, record);
    if (type === 'session.start') session.folder = v.parse(CONTEXT, data.context).cwd;
    const call = type === 'tool.execution_start' && callOf(data);
    if (call) session.add(checkedText(data.toolCallId), { ...call, folder: session.folder, outcome: 'unprompted' });
    if (type === 'tool.execution_complete' && !data.success) settle(session, checkedText(data.toolCallId), 'refused');
    if (type !== 'permission.completed') return;
    const { result, decisionSource = 'human_response' } = v.parse(ANSWER, data);
    const isHuman = decisionSource === 'human_response';
    const no = isHuman && result.kind === 'denied-interactively-by-user' ? 'declined' : 'refused';
    const yes = isHuman ? 'approved' : 'unprompted';
    settle(session, checkedText(data.toolCallId), result.kind.startsWith('approved') ? yes : no);
  },
};
