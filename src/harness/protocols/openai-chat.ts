import { PROMPT, type Protocol, textOf } from '../model.ts';

interface Body {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; tool_call_id?: string; content?: string | { text?: string }[] | null }[];
}

/** The OpenAI Chat Completions API. */
export const openAiChat: Protocol<Body> = {
  path: /\/chat\/completions(\?|$)/,
  results: ({ messages }) =>
    messages.flatMap(({ tool_call_id: id, content }) => (id ? { id, text: textOf(content) } : [])),
  wantsStep({ tools, messages }) {
    const news = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const ours = news.some(({ role, content }) => role === 'tool' || textOf(content).includes(PROMPT));
    return ours && tools !== undefined && tools.length > 0;
  },
  reply(step, { model, stream }) {
    const call = step && { id: step.id, function: { name: step.name, arguments: JSON.stringify(step.input) } };
    const said = call ? { content: null, tool_calls: [{ index: 0, type: 'function', ...call }] } : { content: 'Done.' };
    const message = { role: 'assistant', ...said };
    const choice = { index: 0, finish_reason: step ? 'tool_calls' : 'stop' };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const head = { id: `chatcmpl-${step?.id ?? 'end'}`, created: 0, model, usage };
    if (!stream) return { json: { ...head, object: 'chat.completion', choices: [{ ...choice, message }] } };
    return {
      events: [{ ...head, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] }, '[DONE]'],
    };
  },
};
