import { stringify } from 'smol-toml';
import { driveHeadless } from '../../../harness/headless.ts';
import { API_KEY, PROMPT, type Step, type ToolResult } from '../../../harness/model.ts';
import { patchOf } from '../../../harness/patch.ts';
import { type Observed, REFUSED_BY_HOOK } from '../../../harness/proof.ts';
import type { ReadyCall, Session } from '../../../harness/session.ts';
import { openAiResponses } from './responses.ts';

function stepsOf(call: ReadyCall): Step[] {
  const { id, tool, input, intoTerminal } = call;
  if (tool !== 'shell') return [{ id, name: 'apply_patch', input: patchOf(call) }];
  // A login shell would put the system's PATH before the stubs.
  if (!intoTerminal) return [{ id, name: 'exec_command', input: { cmd: input, login: false } }];
  return [
    { id: `${id}_first`, name: 'exec_command', input: { cmd: 'sh', login: false, tty: true, yield_time_ms: 250 } },
    { id, name: 'write_stdin', input: { chars: `${input}; exit\n`, yield_time_ms: 5000 } },
  ];
}

/** `codex exec` has nobody to ask, and tells the model so in other words than for a deny. */
function verdictOf({ text }: ToolResult): Observed {
  if (/approval request failed/.test(text)) return 'ask';
  if (text.includes(REFUSED_BY_HOOK) || /rejected: |Rejected\(/.test(text)) return 'deny';
  return /Process exited with code 0|Success\. Updated/.test(text) ? 'allow' : `error: ${text}`;
}

export async function drive(session: Session): Promise<Observed[]> {
  const { sandbox, mode, serve, start } = session;
  const model = await serve(openAiResponses);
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
  if (mode === 'bypassPermissions') args.push('--dangerously-bypass-approvals-and-sandbox');
  const env = { ...model.proxy, SCRIPTED_KEY: API_KEY };
  return driveHeadless(session, { model, stepsOf, verdictOf, start: () => start(args, env) });
}
