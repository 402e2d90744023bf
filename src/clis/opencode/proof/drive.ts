import { type AgentTools, driveAcp, stepFor } from '../../../harness/acp.ts';
import { driveHeadless } from '../../../harness/headless.ts';
import { API_KEY, PROMPT } from '../../../harness/model.ts';
import { type Observed, REFUSED_BY_HOOK } from '../../../harness/proof.ts';
import { openAiChat } from '../../../harness/protocols/openai-chat.ts';
import type { Session } from '../../../harness/session.ts';

const tools: AgentTools = ({ input, content, oldText, newText }) => ({
  shell: { name: 'bash', input: { command: input, description: 'Run it.' } },
  read: { name: 'read', input: { filePath: input } },
  write: { name: 'write', input: { filePath: input, content } },
  edit: { name: 'edit', input: { filePath: input, oldString: oldText, newString: newText } },
  fetch: { name: 'webfetch', input: { url: input, format: 'text' } },
});

const SWITCHED_OFF = ['MODELS_FETCH', 'AUTOUPDATE', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE'];

/** A tool that is denied whole is not offered to the model. */
const denied = /a rule which prevents you|unavailable tool/;

export async function drive(session: Session): Promise<Observed[]> {
  const model = await session.serve(openAiChat);
  const options = { baseURL: `${model.url}/v1`, apiKey: API_KEY };
  session.sandbox.write({
    '../provider.json': {
      provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { steps: {} } } },
      model: 'scripted/steps',
      small_model: 'scripted/steps',
      snapshot: false,
    },
  });
  const env = {
    ...model.proxy,
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    OPENCODE_CONFIG: session.sandbox.path('../provider.json'),
    // It tries to install its plugin package into each config folder.
    npm_config_registry: model.url,
  };
  if (session.mode === 'bypassPermissions') {
    return driveHeadless(session, {
      model,
      stepsOf: (call) => stepFor(tools, call),
      start: () => session.start(['run', '--auto', PROMPT], env),
      verdictOf: ({ text }) => (text.includes(REFUSED_BY_HOOK) || denied.test(text) ? 'deny' : 'allow'),
    });
  }
  return driveAcp(session, {
    child: session.start(['acp'], env),
    model,
    tools,
    mcpName: (server, tool) => `${server}_${tool}`,
    denied,
  });
}
