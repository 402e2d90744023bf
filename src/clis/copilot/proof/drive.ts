import { existsSync, readFileSync } from 'node:fs';
import { driveHeadless } from '../../../harness/headless.ts';
import { API_KEY, type Model, PROMPT, type Step, type ToolResult } from '../../../harness/model.ts';
import { patchOf } from '../../../harness/patch.ts';
import type { Observed } from '../../../harness/proof.ts';
import { openAiChat } from '../../../harness/protocols/openai-chat.ts';
import type { ReadyCall, Session } from '../../../harness/session.ts';

/** Copilot gives this model `apply_patch` in place of `edit` and `create`. A scenario picks it in the user's settings. */
export const PATCHING_MODEL = 'gpt-5.4';
export const USER_SETTINGS = '~/.copilot/settings.json';

export function toolCall(call: ReadyCall, patches: boolean): Omit<Step, 'id'> {
  const { tool, input: path, exists, content, oldText, newText } = call;
  if (tool === 'shell') return { name: 'bash', input: { command: call.input, description: 'A scripted step' } };
  if (tool === 'fetch') return { name: 'web_fetch', input: { url: call.input } };
  if (tool === 'read') return { name: 'view', input: { path } };
  if (patches) return { name: 'apply_patch', input: { input: patchOf(call) } };
  if (exists) return { name: 'edit', input: { path, old_str: oldText, new_str: newText } };
  return { name: 'create', input: { path, file_text: content } };
}

/** With `-p` there is nobody to ask, and Copilot says so in other words than for a deny. */
export function verdictOf({ text }: ToolResult): Observed {
  if (/no interactive user response|unable to ask user/.test(text)) return 'ask';
  if (/Denied by preToolUse hook:|due to the following rules|Plan mode|Command blocked/.test(text)) return 'deny';
  return /^(?:Error|Failed|(?:Tool|Path|Parent directory) .*does not exist)/.test(text) ? `error: ${text}` : 'allow';
}

export const variablesFor = (model: Model, patches: boolean): Record<string, string> => ({
  ...model.proxy,
  COPILOT_OFFLINE: 'true',
  COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
  COPILOT_PROVIDER_API_KEY: API_KEY,
  COPILOT_MODEL: patches ? PATCHING_MODEL : 'gpt-4.1',
});

export async function drive(session: Session): Promise<Observed[]> {
  const { sandbox, mode, serve, start } = session;
  const model = await serve(openAiChat);
  const settings = sandbox.path(USER_SETTINGS);
  const patches = existsSync(settings) && readFileSync(settings, 'utf8').includes(PATCHING_MODEL);
  const stepsOf = (call: ReadyCall): Step => ({ id: call.id, ...toolCall(call, patches) });
  // The throwaway repository is in the temporary folder, where Copilot would otherwise check no path.
  const args = ['-p', PROMPT, mode === 'bypassPermissions' ? '--allow-all' : '--disallow-temp-dir'];
  return driveHeadless(session, { model, stepsOf, verdictOf, start: () => start(args, variablesFor(model, patches)) });
}
