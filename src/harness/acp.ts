import { Refusal } from '../basics/errors.ts';
import type { Call } from '../model/call.ts';
import type { Json } from '../model/entry.ts';
import type { Child } from './child.ts';
import { type Model, PROMPT, type Step } from './model.ts';
import { afterPrompts, fetchUrl, type Observed, REFUSED_BY_HOOK } from './proof.ts';
import type { ReadyCall, Session } from './session.ts';

/** For each tool of ours, the CLI's tool call that makes a call. */
export type AgentTools = (call: ReadyCall) => Record<Exclude<Call['tool'], 'mcp'>, Omit<Step, 'id'>>;

export const stepFor = (tools: AgentTools, call: ReadyCall): Step => ({
  id: call.id,
  ...tools(call)[call.tool as Exclude<Call['tool'], 'mcp'>],
});

/** What differs between the CLIs that speak the Agent Client Protocol. */
export interface Agent {
  child: Child;
  model: Model;
  tools: AgentTools;
  mcpName(server: string, tool: string): string;
  /** Matches the result of a call that a rule refused. */
  denied: RegExp;
  /** An existing file must be read before it is written. */
  readsFirst?: boolean;
}

interface Message {
  id?: number | string;
  method?: string;
  params?: {
    options?: { optionId: string; kind: string }[];
    update?: { status?: string; content?: unknown };
  };
  result?: { sessionId?: string };
  error?: { message: string };
}

/** A call to a tool of the stub MCP server, which has `list` and `close`. */
const mcpParts = ({ tool, input }: Call): string[] => (tool === 'mcp' ? input.split('__') : []);

/** A page of the scripted model's own server, under a name for loopback. */
export const page = (host: string): Call => fetchUrl(`http://${host}:<PORT>/page`);

export const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'stub', version: '1' } },
    'tools/list': { tools: ['list', 'close'].map((name) => ({ name, description: name, inputSchema: { type: 'object', properties: {} } })) },
    'tools/call': { content: [{ type: 'text', text: 'stub ran' }] },
  }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

const STUB_SERVER = { command: process.execPath, args: ['<BASE>/mcp.cjs'] };

/** The driver names every other server itself. This one is left to the settings, which can then trust it. */
export const DECLARED_SERVER = { name: 'declared', config: STUB_SERVER };

/** What one request brought about. */
interface Turn {
  result: Message['result'];
  prompts: number;
  /** What the CLI reported of a tool call that failed. */
  failure?: string;
}

/** Sends a request, and answers every prompt with `answer` until the result comes. */
async function request(child: Child, id: number, method: string, params: Json, answer: string): Promise<Turn> {
  const turn: Turn = { result: undefined, prompts: 0 };
  child.send({ jsonrpc: '2.0', id, method, params });
  for (;;) {
    const message = await child.receive<Message>();
    const { update, options } = message.params ?? {};
    if (message.method === 'session/request_permission') {
      turn.prompts++;
      const optionId = options?.find(({ kind }) => kind === answer)?.optionId;
      child.send({
        jsonrpc: '2.0',
        id: message.id,
        result: { outcome: { outcome: optionId ? 'selected' : 'cancelled', optionId } },
      });
    } else if (message.method !== undefined) {
      if (update?.status === 'failed') turn.failure = JSON.stringify(update.content ?? '');
      if (message.id !== undefined)
        child.send({ jsonrpc: '2.0', id: message.id, error: { code: -32601, message: 'Method not found' } });
    } else if (message.id === id) {
      if (message.error) throw new Refusal(`the CLI refused ${method}: ${JSON.stringify(message.error).slice(0, 400)}`);
      return { ...turn, result: message.result };
    }
  }
}

/** One prompt for each call, since a declined call ends the turn. */
export async function driveAcp({ cwd, calls, sandbox }: Session, agent: Agent): Promise<Observed[]> {
  const { child, model } = agent;
  let count = 0;
  const send = (method: string, params: Json, approved = false): Promise<Turn> =>
    request(child, ++count, method, params, approved ? 'allow_once' : 'reject_once');
  const servers = new Set(calls.flatMap((call) => mcpParts(call).slice(0, 1)));
  servers.delete(DECLARED_SERVER.name);
  sandbox.write({ '../mcp.cjs': MCP_SERVER });
  const args = STUB_SERVER.args.map(sandbox.expand);
  const mcpServers = [...servers].map((name) => ({ name, ...STUB_SERVER, args, env: [] }));
  await send('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const sessionId = (await send('session/new', { cwd, mcpServers })).result?.sessionId ?? '';

  async function attempt(call: ReadyCall): Promise<Observed> {
    const [server, tool] = mcpParts(call);
    const input = call.input.replace('<PORT>', new URL(model.url).port);
    const { id, approved } = call;
    model.play([
      server && tool ? { id, name: agent.mcpName(server, tool), input: {} } : stepFor(agent.tools, { ...call, input }),
    ]);
    const { prompts, failure } = await send(
      'session/prompt',
      { sessionId, prompt: [{ type: 'text', text: PROMPT }] },
      approved,
    );
    const result = model.results.get(id);
    const text = `${failure ?? ''} ${result?.text ?? ''}`;
    if (prompts > 0) return afterPrompts(prompts, call);
    if (text.includes(REFUSED_BY_HOOK) || agent.denied.test(text)) return 'deny';
    // There is no page to get, so a fetch that was let through fails.
    const ran =
      result &&
      (call.tool === 'fetch' ? /\b404\b|fetch|Blocked Host/i.test(text) : failure === undefined && !result.isError);
    return ran ? 'allow' : `error: ${text.trim().slice(0, 300) || 'the call gave no result'}`;
  }

  const verdicts: Observed[] = [];
  for (const call of calls) {
    if (agent.readsFirst && call.exists && call.tool !== 'read')
      await attempt({ ...call, id: `${call.id}_first`, tool: 'read' });
    verdicts.push(await attempt(call));
  }
  return verdicts;
}
