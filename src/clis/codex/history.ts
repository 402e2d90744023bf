import { join } from 'node:path';
import * as v from 'valibot';
import type { Call } from '../../model/call.ts';
import { absolute } from '../../text/path.ts';
import { shellQuote } from '../../text/quote.ts';
import { checkedText, type HistoryReader, mcpCall, type PastSession, settle } from '../common/history.ts';
import { userFolder } from './files.ts';

const RECORD = v.object({
  type: v.string(),
  payload: v.looseObject({
    item: v.optional(v.looseObject({})),
  }),
});

const COMMAND = v.union([v.string(), v.array(v.string())]);
const SHELL_ARGUMENTS = v.object({
  cmd: v.optional(COMMAND),
  command: v.optional(COMMAND),
  workdir: v.nullish(v.string()),
  sandbox_permissions: v.nullish(v.string()),
  with_escalated_permissions: v.nullish(v.boolean()),
});

/** Older versions give words, such as `["bash", "-lc", "ls"]`. */
function lineOf(command: string | string[] | undefined): string {
  if (!Array.isArray(command)) return checkedText(command);
  return command.length === 3 && /^-l?c$/.test(command[1] ?? '')
    ? checkedText(command[2])
    : command.map(shellQuote).join(' ');
}

function addCall(payload: Record<string, unknown>, session: PastSession): void {
  const [id, name] = [checkedText(payload.call_id), checkedText(payload.name)];
  const mcp: Call | undefined = mcpCall(name);
  if (mcp) session.add(id, { ...mcp, folder: session.folder, outcome: 'ran' });
  if (!['exec_command', 'shell', 'shell_command'].includes(name)) return;
  const args = v.parse(SHELL_ARGUMENTS, JSON.parse(checkedText(payload.arguments)));
  session.add(id, {
    tool: 'shell',
    input: lineOf(args.cmd ?? args.command),
    folder: absolute(args.workdir ?? '.', session.folder, '/'),
    outcome: 'ran',
    escalated: args.sandbox_permissions === 'require_escalated' || args.with_escalated_permissions === true,
  });
}

export const history: HistoryReader = {
  folders: (place) => ['sessions', 'archived_sessions'].map((name) => ({ path: join(userFolder(place), name) })),
  marks: /"(?:function_call|session_meta|turn_context|declined)"|rejected by user|policy forbids|blocked by PreToolUse/,
  read(record, session) {
    const { type, payload } = v.parse(RECORD, record);
    if (type === 'session_meta' || type === 'turn_context') session.folder = checkedText(payload.cwd);
    if (type === 'turn_context') session.promptsOff = payload.approval_policy === 'never';
    if (payload.type === 'function_call') addCall(payload, session);
    if (payload.item?.status === 'declined') settle(session, checkedText(payload.item.id), 'declined');
    if (payload.type !== 'function_call_output') return;
    // Further on, the words would be the command's own output.
    const start = JSON.stringify(payload.output ?? '').slice(0, 120);
    if (start.includes('rejected by user')) settle(session, checkedText(payload.call_id), 'declined');
    else if (/^"(?:\w+ failed|Command blocked)/.test(start)) settle(session, checkedText(payload.call_id), 'refused');
  },
};
