import { PROMPT, type Protocol } from '../model.ts';

interface Part {
  text?: string;
  functionResponse?: { id?: string; response?: { error?: unknown } };
}

interface Body {
  tools?: { functionDeclarations?: unknown[] }[];
  contents: { role: string; parts: Part[] }[];
}

/** The Gemini API's `generateContent`. */
export const geminiApi: Protocol<Body> = {
  path: /:(streamG|g)enerateContent/,
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts.flatMap(({ functionResponse }) => functionResponse ?? []))
      // Gemini CLI may put the tool's name before the id.
      .map(({ id = '', response }) => ({
        id: id.replace(/^.*__/, ''),
        text: JSON.stringify(response),
        isError: response?.error !== undefined,
      })),
  wantsStep: ({ tools, contents }) =>
    Boolean(tools?.[0]?.functionDeclarations) &&
    Boolean(contents.at(-1)?.parts.some(({ text, functionResponse }) => functionResponse || text?.includes(PROMPT))),
  reply(step, _, path) {
    const part = step ? { functionCall: { id: step.id, name: step.name, args: step.input } } : { text: 'Done.' };
    const response = {
      candidates: [{ index: 0, finishReason: 'STOP', content: { role: 'model', parts: [part] } }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return path.includes(':stream') ? { events: [response] } : { json: response };
  },
};
