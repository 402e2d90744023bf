import { join } from 'node:path';
import * as v from 'valibot';
import type { Call } from '../../model/call.ts';
import type { PastCall } from '../../model/history.ts';
import { checkedText, type HistoryReader, mcpCall, settle } from '../common/history.ts';
import { userFolder } from './files.ts';

interface Block {
  type?: string;
  id?: string;
  name?: string;
  input?: { command?: unknown; url?: unknown };
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

const RECORD = v.object({
  cwd: v.optional(v.string()),
  permissionMode: v.optional(v.string()),
  message: v.optional(v.object({ content: v.unknown() })),
  permissionDecision: v.optional(v.object({ decision: v.string(), source: v.optional(v.string(), '') })),
});

function callOf({ name, input }: Block): Call | undefined {
  if (name === 'Bash') return { tool: 'shell', input: checkedText(input?.command) };
  return name === 'WebFetch' ? { tool: 'fetch', input: checkedText(input?.url) } : mcpCall(checkedText(name));
}

/** Older versions write no decision, and only the words of the result tell. */
function outcomeInWords({ is_error, content }: Block): PastCall['outcome'] | undefined {
  const text = is_error ? JSON.stringify(content ?? '') : '';
  if (/user doesn.t want to|tool use was rejected/.test(text)) return 'declined';
  return /Permission to use .* denied|requested permissions to/.test(text) ? 'refused' : undefined;
}

export const history: HistoryReader = {
  folders: (place) => [{ path: join(userFolder(place), 'projects') }],
  marks: /"(?:Bash"|WebFetch"|mcp__|permissionDecision"|permissionMode"|is_error": ?true)/,
  answers: /"tool_use_id": ?"([^"]*)"/g,
  read(record, session) {
    const { cwd, permissionMode, message, permissionDecision: answer } = v.parse(RECORD, record);
    if (permissionMode) session.promptsOff = permissionMode === 'bypassPermissions';
    for (const block of (Array.isArray(message?.content) ? message.content : []) as Block[]) {
      const call = block.type === 'tool_use' && callOf(block);
      if (call) session.add(checkedText(block.id), { ...call, folder: checkedText(cwd), outcome: 'ran' });
      if (block.type !== 'tool_result') continue;
      const [yes, no] = answer?.source.startsWith('user')
        ? (['approved', 'declined'] as const)
        : (['unprompted', 'refused'] as const);
      const outcome = answer ? (answer.decision === 'accept' ? yes : no) : outcomeInWords(block);
      settle(session, checkedText(block.tool_use_id), outcome);
    }
  },
};
