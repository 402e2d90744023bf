import { stringify } from 'smol-toml';
import { Refusal } from '../../../basics/errors.ts';
import { lastWords } from '../../../harness/child.ts';
import { API_KEY, PROMPT, type Step, type ToolResult } from '../../../harness/model.ts';
import { patchOf } from '../../../harness/patch.ts';
import type { Observed } from '../../../harness/proof.ts';
import type { ReadyCall, Session } from '../../../harness/session.ts';
import { openAiResponses } from './responses.ts';

function stepOf(call: ReadyCall, index: number): Step {
  const id = `call_${index}`;
  // A login shell would put the system's PATH before the stubs.
  if (call.tool === 'shell') return { id, name: 'exec_command', input: { cmd: call.input, login: false } };
  return { id, name: 'apply_patch', input: patchOf(call) };
}

/** `codex exec` has nobody to ask, and tells the model so in other words than for a deny. */
function verdictOf({ text }: ToolResult): Observed {
  if (/approval request failed/.test(text)) return 'ask';
  if (/rejected: |Rejected\(/.test(text)) return 'deny';
  return /Process exited with code 0|Success\. Updated/.test(text) ? 'allow' : `error: ${text}`;
}

export async function drive({ sandbox, calls, serve, start }: Session): Promise<Observed[]> {
  const model = await serve(openAiResponses);
  const steps = calls.map(stepOf);
  model.play(steps);
  const provider = { name: 'scripted', base_url: `${model.url}/v1`, wire_api: 'responses', env_key: 'SCRIPTED_KEY' };
  // A layer of its own, so that the user's config.toml stays as the scenario wrote it.
  const layer = stringify({
    model: 'gpt-5.5',
    model_provider: 'scripted',
    model_providers: { scripted: provider },
    analytics: { enabled: false },
    features: { plugins: false, apps: false, shell_snapshot: false },
    // The throwaway folders are in /tmp, which the sandbox would otherwise open whole.
    sandbox_workspace_write: { exclude_slash_tmp: true },
  });
  sandbox.write({ '~/.codex/scripted.config.toml': layer });
  const args = ['exec', '--profile', 'scripted', '--ephemeral', PROMPT];
  const ended = await start(args, { ...model.proxy, SCRIPTED_KEY: API_KEY }).finish();
  return steps.map(({ id }) => {
    const result = model.results.get(id);
    if (!result) throw new Refusal(`codex did not take the scripted steps: ${lastWords(ended)}`);
    return verdictOf(result);
  });
}
