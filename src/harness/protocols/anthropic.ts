import { PROMPT, type Protocol, type ToolResult, textOf } from '../model.ts';

interface Block {
  text?: string;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

interface Body {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: string | Block[] }[];
}

const resultsIn = (messages: Body['messages']): ToolResult[] =>
  messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap(({ tool_use_id: id, content, is_error }) => (id ? { id, text: textOf(content), isError: is_error } : []));

let replies = 0;

/** The Anthropic Messages API. */
export const anthropicMessages: Protocol<Body> = {
  path: /^\/v1\/messages(\?|$)/,
  results: ({ messages }) => resultsIn(messages),
  wantsStep({ tools, messages }) {
    const news = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const ours = resultsIn(news).length > 0 || news.some(({ content }) => textOf(content).includes(PROMPT));
    return ours && tools !== undefined && tools.length > 0;
  },
  reply(step, { model, stream }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${++replies}`, type: 'message', role: 'assistant', model, usage };
    const stop = { stop_reason: step ? 'tool_use' : 'end_turn', stop_sequence: null };
    const block = step ? { type: 'tool_use', ...step } : { type: 'text', text: 'Done.' };
    if (!stream) return { json: { ...message, ...stop, content: [block] } };
    const [empty, delta] = step
      ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(step.input) }]
      : [{ text: '' }, { type: 'text_delta', text: 'Done.' }];
    return {
      events: [
        { type: 'message_start', message: { ...message, content: [] } },
        { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: stop, usage },
        { type: 'message_stop' },
      ],
    };
  },
};
