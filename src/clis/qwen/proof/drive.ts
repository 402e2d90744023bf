import { type AgentTools, driveAcp } from '../../../harness/acp.ts';
import { API_KEY } from '../../../harness/model.ts';
import type { Observed } from '../../../harness/proof.ts';
import { openAiChat } from '../../../harness/protocols/openai-chat.ts';
import type { Session } from '../../../harness/session.ts';

const tools: AgentTools = ({ input, content, oldText, newText }) => ({
  shell: { name: 'run_shell_command', input: { command: input } },
  read: { name: 'read_file', input: { file_path: input } },
  write: { name: 'write_file', input: { file_path: input, content } },
  edit: { name: 'edit', input: { file_path: input, old_string: oldText, new_string: newText } },
  fetch: { name: 'web_fetch', input: { url: input, prompt: 'Get it.' } },
});

export async function drive(session: Session): Promise<Observed[]> {
  const model = await session.serve(openAiChat);
  // It retries for ever when a proxy refuses a fetch.
  const env = {
    ...model.proxy,
    NO_PROXY: '127.0.0.1,localhost,.localhost',
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: API_KEY,
    OPENAI_MODEL: 'scripted',
  };
  const yolo = session.mode === 'bypassPermissions' ? ['--approval-mode', 'yolo'] : [];
  const verdicts = await driveAcp(session, {
    child: session.start(['--acp', '--auth-type', 'openai', ...yolo], env),
    model,
    tools,
    mcpName: (server, tool) => `mcp__${server}__${tool}`,
    denied:
      /denied by permission rules|permission was declined|Matching deny rule|Do not try to complete the denied action|plan mode|is disabled|not found in registry/i,
    readsFirst: true,
  });
  // It reports a command that ran and exited with an error as a failed call.
  return verdicts.map((verdict) => (/\\nDirectory: \(root\)/.test(verdict) ? 'allow' : verdict));
}
