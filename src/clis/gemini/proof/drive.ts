import { type AgentTools, driveAcp, stepFor } from '../../../harness/acp.ts';
import { driveHeadless } from '../../../harness/headless.ts';
import { API_KEY, PROMPT, type ToolResult } from '../../../harness/model.ts';
import { type Observed, REFUSED_BY_HOOK } from '../../../harness/proof.ts';
import { geminiApi } from '../../../harness/protocols/gemini.ts';
import type { Session } from '../../../harness/session.ts';

const tools: AgentTools = ({ input, content, oldText, newText }) => ({
  shell: { name: 'run_shell_command', input: { command: input } },
  read: { name: 'read_file', input: { file_path: input } },
  write: { name: 'write_file', input: { file_path: input, content } },
  edit: {
    name: 'replace',
    input: { file_path: input, old_string: oldText, new_string: newText, instruction: 'Edit.' },
  },
  fetch: { name: 'web_fetch', input: { prompt: `Get ${input}` } },
});

const MODEL = ['-m', 'gemini-2.5-flash'];

/** A tool that is denied whole is never registered. It refuses `.env` and outside paths by itself. */
const denied =
  /denied by policy|not found in registry|Path not in workspace|Access denied: plan path|ignored by configured ignore/;

function verdictOf({ text, isError }: ToolResult): Observed {
  if (text.includes(REFUSED_BY_HOOK) || denied.test(text)) return 'deny';
  if (!isError) return 'allow';
  return /confirmation/.test(text) ? 'ask' : `error: ${text}`;
}

/** Only over ACP can a prompt be seen, and only outside it does a hook run. So the most permissive mode is headless. */
export async function drive(session: Session): Promise<Observed[]> {
  const model = await session.serve(geminiApi);
  const env = {
    ...model.proxy,
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: API_KEY,
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
  if (session.mode === 'bypassPermissions') {
    return driveHeadless(session, {
      model,
      stepsOf: (call) => stepFor(tools, call),
      start: () => session.start(['-p', PROMPT, '--yolo', ...MODEL], env),
      verdictOf,
    });
  }
  return driveAcp(session, {
    child: session.start(['--acp', ...MODEL], env),
    model,
    tools,
    mcpName: (server, tool) => `mcp_${server}_${tool}`,
    denied,
  });
}
