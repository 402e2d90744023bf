import { existsSync, readFileSync } from 'node:fs';
import { Refusal } from '../../../basics/errors.ts';
import { lastWords } from '../../../harness/child.ts';
import { API_KEY, PROMPT, type Step } from '../../../harness/model.ts';
import { patchOf } from '../../../harness/patch.ts';
import type { Observed } from '../../../harness/proof.ts';
import { openAiChat } from '../../../harness/protocols/openai-chat.ts';
import type { ReadyCall, Session } from '../../../harness/session.ts';

/** Copilot gives this model `apply_patch` in place of `edit` and `create`. A scenario picks it in the user's settings. */
export const PATCHING_MODEL = 'gpt-5.4';
export const USER_SETTINGS = '~/.copilot/settings.json';

interface Event {
  type?: string;
  data?: { toolCallId: string; success: boolean; error?: { message: string } };
}

function toolCall(call: ReadyCall, patches: boolean): Omit<Step, 'id'> {
  const { tool, input: path, exists, content, oldText, newText } = call;
  if (tool === 'shell') return { name: 'bash', input: { command: call.input, description: 'A scripted step' } };
  if (tool === 'fetch') return { name: 'web_fetch', input: { url: call.input } };
  if (tool === 'read') return { name: 'view', input: { path } };
  if (patches) return { name: 'apply_patch', input: { input: patchOf(call) } };
  if (exists) return { name: 'edit', input: { path, old_str: oldText, new_str: newText } };
  return { name: 'create', input: { path, file_text: content } };
}

/** With `-p` there is nobody to ask, and Copilot says so in other words than for a deny. */
function verdictOf({ success, error }: NonNullable<Event['data']>): Observed {
  const message = error?.message ?? '';
  if (success) return 'allow';
  if (/no interactive user response|unable to ask user/.test(message)) return 'ask';
  return /Denied by preToolUse hook:|due to the following rules|Plan mode/.test(message) ? 'deny' : `error: ${message}`;
}

export async function drive({ sandbox, calls, serve, start }: Session): Promise<Observed[]> {
  const model = await serve(openAiChat);
  const settings = sandbox.path(USER_SETTINGS);
  const patches = existsSync(settings) && readFileSync(settings, 'utf8').includes(PATCHING_MODEL);
  const steps = calls.map((call, index) => ({ id: `call_${index}`, ...toolCall(call, patches) }));
  model.play(steps);
  // The throwaway repository is in the temporary folder, where Copilot would otherwise check no path.
  const ended = await start(['-p', PROMPT, '--output-format', 'json', '--disallow-temp-dir'], {
    ...model.proxy,
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: API_KEY,
    COPILOT_MODEL: patches ? PATCHING_MODEL : 'gpt-4.1',
  }).finish();
  const outcomes = ended.stdout
    .split('\n')
    .filter((line) => line.startsWith('{"type":"tool.execution_complete"'))
    .map((line) => (JSON.parse(line) as Event).data);
  return steps.map(({ id }) => {
    const outcome = outcomes.find((data) => data?.toolCallId === id);
    if (!outcome) throw new Refusal(`copilot did not take the scripted steps: ${lastWords(ended)}`);
    return verdictOf(outcome);
  });
}
