import { join } from 'node:path';
import * as v from 'valibot';
import type { Call } from '../../model/call.ts';
import type { PastCall } from '../../model/history.ts';
import { absolute } from '../../text/path.ts';
import { ARGUMENTS, checkedText, type HistoryReader, mcpCall } from '../common/history.ts';

const EVENT = v.object({
  call_id: v.optional(v.string()),
  function_name: v.string(),
  function_args: v.optional(ARGUMENTS, {}),
  status: v.string(),
  decision: v.optional(v.string()),
  error_type: v.optional(v.string()),
});
const RECORD = v.object({ uuid: v.optional(v.string()), cwd: v.string(), systemPayload: v.object({ uiEvent: EVENT }) });
type Event = v.InferOutput<typeof EVENT>;

function callOf({ function_name: name, function_args: args }: Event): Call | undefined {
  if (name === 'run_shell_command') return { tool: 'shell', input: checkedText(args.command) };
  return name === 'web_fetch' ? { tool: 'fetch', input: checkedText(args.url) } : mcpCall(name);
}

function outcomeOf({ status, decision, error_type }: Event): PastCall['outcome'] {
  // Over ACP there is no decision, and a declined call is only cancelled.
  if (decision === 'reject' || (!decision && status === 'cancelled')) return 'declined';
  if (error_type === 'execution_denied') return 'refused';
  if (!decision) return 'ran';
  return decision === 'auto_accept' ? 'unprompted' : 'approved';
}

export const history: HistoryReader = {
  folders: ({ env, cwd, home }) => [
    { path: join(absolute(env.QWEN_RUNTIME_DIR || env.QWEN_HOME || '~/.qwen', cwd, home), 'projects') },
  ],
  marks: /"qwen-code\.tool_call"/,
  read(record, session) {
    const { uuid, cwd, systemPayload } = v.parse(RECORD, record);
    const event = systemPayload.uiEvent;
    const call = callOf(event);
    const folder = absolute(checkedText(event.function_args.directory ?? '.'), cwd, '/');
    if (call) session.add(`${uuid} ${event.call_id}`, { ...call, folder, outcome: outcomeOf(event) });
  },
};
