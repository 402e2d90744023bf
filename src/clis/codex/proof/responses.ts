import { type Protocol, type Step, textOf } from '../../../harness/model.ts';

interface Body {
  input: { type?: string; call_id?: string; output?: string | { text?: string }[] }[];
}

/** `write_stdin` goes to the terminal that was opened last, whose number only Codex's answer tells. */
function argumentsOf({ name, input }: Step, body: Body): unknown {
  if (name !== 'write_stdin') return input;
  const opened = [...JSON.stringify(body.input).matchAll(/running with session ID (\d+)/g)];
  return { ...(input as object), session_id: Number(opened.at(-1)?.[1]) };
}

/** The OpenAI Responses API. A step whose input is text calls a free-form tool, such as `apply_patch`. */
export const openAiResponses: Protocol<Body> = {
  path: /\/responses(\?|$)/,
  results: ({ input }) =>
    input.flatMap(({ call_id: id, output }) => (id && output !== undefined ? { id, text: textOf(output) } : [])),
  wantsStep: () => true,
  reply(step, body) {
    const call = step && { call_id: step.id, name: step.name };
    const item = !step
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
      : typeof step.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: step.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(argumentsOf(step, body)) };
    const response = { id: `resp_${step?.id ?? 'end'}` };
    return {
      events: [
        { type: 'response.created', response },
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response },
      ],
    };
  },
};
