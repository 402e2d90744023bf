import { type Protocol, textOf } from '../../../harness/model.ts';

interface Body {
  input: { type?: string; call_id?: string; output?: string | { text?: string }[] }[];
}

/** The OpenAI Responses API. A step whose input is text calls a free-form tool, such as `apply_patch`. */
export const openAiResponses: Protocol<Body> = {
  path: /\/responses(\?|$)/,
  results: ({ input }) =>
    input.flatMap(({ call_id: id, output }) => (id && output !== undefined ? { id, text: textOf(output) } : [])),
  wantsStep: () => true,
  reply(step) {
    const call = step && { call_id: step.id, name: step.name };
    const item = !step
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
      : typeof step.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: step.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(step.input) };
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
