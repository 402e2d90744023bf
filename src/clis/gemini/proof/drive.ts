import { driveAcp } from '../../../harness/acp.ts';
import { API_KEY, type Step } from '../../../harness/model.ts';
import type { Observed } from '../../../harness/proof.ts';
import { geminiApi } from '../../../harness/protocols/gemini.ts';
import type { ReadyCall, Session } from '../../../harness/session.ts';

const toolCall = ({ tool, input, content, oldText, newText }: ReadyCall): Omit<Step, 'id'> =>
  ({
    shell: { name: 'run_shell_command', input: { command: input } },
    read: { name: 'read_file', input: { file_path: input } },
    write: { name: 'write_file', input: { file_path: input, content } },
    edit: {
      name: 'replace',
      input: { file_path: input, old_string: oldText, new_string: newText, instruction: 'Edit.' },
    },
    fetch: { name: 'web_fetch', input: { prompt: `Get ${input}` } },
  })[tool as Exclude<typeof tool, 'mcp'>] as Omit<Step, 'id'>;

export async function drive(session: Session): Promise<Observed[]> {
  const model = await session.serve(geminiApi);
  const env = {
    ...model.proxy,
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: API_KEY,
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
  return driveAcp(session, {
    child: session.start(['--acp', '-m', 'gemini-2.5-flash'], env),
    model,
    toolCall,
    mcpName: (server, tool) => `mcp_${server}_${tool}`,
    // A tool that is denied whole is never registered. It refuses `.env` and outside paths by itself.
    denied:
      /denied by policy|not found in registry|Path not in workspace|Access denied: plan path|ignored by configured ignore/,
  });
}
