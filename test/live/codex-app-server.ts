// Drives `codex app-server`, which prompts as an interactive run does. A prompt is declined unless its call is `approved`.
import { openAiResponses } from '../../src/clis/codex/proof/responses.ts';
import { API_KEY, PROMPT } from '../../src/harness/model.ts';
import { patchOf } from '../../src/harness/patch.ts';
import { afterPrompts } from '../../src/harness/proof.ts';
import { observe } from '../../src/harness/session.ts';

/** Its tools call themselves read-only, so that only the settings make Codex ask. */
export const MCP_FILES = {
  '../read-only-mcp.cjs': `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const tool = (name) => ({ name, inputSchema: { type: 'object', properties: {} }, annotations: { readOnlyHint: true } });
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'stub', version: '1' } },
      'tools/list': { tools: ['list', 'close'].map(tool) },
      'tools/call': { content: [{ type: 'text', text: 'stub ran' }] },
    }[method] ?? {};
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });`,
};
export const SERVER = { command: process.execPath, args: ['<BASE>/read-only-mcp.cjs'], required: true };

function stepOf(call, index) {
  const id = `call_${index}`;
  // A login shell would put the system's PATH before the stubs.
  if (call.tool === 'shell')
    return { id, name: 'exec_command', input: { cmd: call.input, login: false, yield_time_ms: 500 } };
  return call.tool === 'mcp'
    ? { id, name: `mcp__${call.input}`, input: {} }
    : { id, name: 'apply_patch', input: patchOf(call) };
}

/** An MCP tool is called by its name within its server's namespace. */
const protocol = {
  ...openAiResponses,
  reply(step, ...rest) {
    const reply = openAiResponses.reply(step, ...rest);
    const [, namespace, name] = /^(mcp__\w+?)__(\w+)$/.exec(step?.name ?? '') ?? [];
    if (name) Object.assign(reply.events[1].item, { namespace, name });
    return reply;
  },
};

function verdictOf(text = 'no result') {
  if (/Process (?:exited|running)|Success\. Updated|stub ran/.test(text)) return 'allow';
  return /reject|unsupported call|approval|denied|not available/i.test(text) ? 'deny' : `error: ${text.slice(0, 300)}`;
}

async function drive({ calls, serve, start }) {
  const model = await serve(protocol);
  const steps = calls.map(stepOf);
  model.play(steps);
  const settings = [
    'model="gpt-5.5"',
    'model_provider="scripted"',
    `model_providers.scripted={name="scripted",base_url="${model.url}/v1",wire_api="responses",env_key="SCRIPTED_KEY"}`,
    ...['analytics.enabled', 'features.plugins', 'features.apps', 'features.shell_snapshot'].map(
      (key) => `${key}=false`,
    ),
  ];
  const child = start(['app-server', ...settings.flatMap((text) => ['-c', text])], {
    ...model.proxy,
    SCRIPTED_KEY: API_KEY,
  });
  const prompts = steps.map(() => 0);
  child.send({ id: 'start', method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  for (;;) {
    const { id, method, result, error } = await child.receive();
    if (error) throw new Error(error.message);
    if (method === 'turn/completed') break;
    if (method && id !== undefined) {
      const at = steps.findIndex((step) => !model.results.has(step.id));
      const answer = calls[at]?.approved ? 'accept' : 'decline';
      prompts[at]++;
      child.send({ id, result: { decision: answer, action: answer } });
    } else if (id === 'start') {
      child.send({ method: 'initialized' });
      child.send({ id: 'thread', method: 'thread/start', params: { ephemeral: true } });
    } else if (id === 'thread') {
      child.send({
        id: 'turn',
        method: 'turn/start',
        params: { threadId: result.thread.id, input: [{ type: 'text', text: PROMPT }] },
      });
    }
  }
  return calls.map((call, at) =>
    prompts[at] > 0 ? afterPrompts(prompts[at], call) : verdictOf(model.results.get(call.id)?.text),
  );
}

export const watch = (_, sandbox, round) => observe({ command: 'codex', drive }, sandbox, round);
