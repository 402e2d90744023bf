import type { ReadyCall } from './session.ts';

/** An edit or a write, as the text that OpenAI's models give to `apply_patch`. */
export function patchOf({ input, exists, oldText }: ReadyCall): string {
  const change = exists ? [`*** Update File: ${input}`, '@@', `-${oldText}`] : [`*** Add File: ${input}`];
  return ['*** Begin Patch', ...change, `+${oldText} changed`, '*** End Patch', ''].join('\n');
}
