import { existsSync, readFileSync } from 'node:fs';
import { Refusal } from '../../../basics/errors.ts';
import { DECLARED_SERVER, MCP_SERVER } from '../../../harness/acp.ts';
import { API_KEY, PROMPT, type Step, type ToolResult } from '../../../harness/model.ts';
import { afterPrompts, type Observed } from '../../../harness/proof.ts';
import { anthropicMessages } from '../../../harness/protocols/anthropic.ts';
import type { ReadyCall, Session } from '../../../harness/session.ts';
import type { Verdict } from '../../../model/call.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { mcpName } from '../rule.ts';

interface Message {
  type: string;
  subtype?: string;
  request_id?: string;
  request?: { tool_use_id: string; input: unknown; decision_reason_type?: string };
  tool_use_id?: string;
  decision_reason_type?: string;
  result?: string;
  permission_denials?: { tool_use_id: string }[];
}

const ARGS = [
  ...['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
  ...['--permission-prompt-tool', 'stdio', '--no-session-persistence'],
];

/** What a stub prints when the system refuses it a file. */
export const STOPPED = 'the sandbox stopped this stub';

const isPreparation = (id: string): boolean => id.endsWith('_first');

function stepsOf({ id, tool, input, exists, content, oldText, newText }: ReadyCall): Step[] {
  if (tool === 'shell') return [{ id, name: 'Bash', input: { command: input } }];
  if (tool === 'fetch') return [{ id, name: 'WebFetch', input: { url: input, prompt: 'Summarise it.' } }];
  if (tool === 'mcp') return [{ id, name: `mcp__${mcpName(input)}`, input: {} }];
  const file = { file_path: input };
  if (tool === 'read') return [{ id, name: 'Read', input: file }];
  const change = { old_string: exists ? oldText : '', new_string: newText, replace_all: true };
  return [
    // A file must be read before it is changed.
    ...(exists ? [{ id: `${id}_first`, name: 'Read', input: file }] : []),
    tool === 'edit'
      ? { id, name: 'Edit', input: { ...file, ...change } }
      : { id, name: 'Write', input: { ...file, content } },
  ];
}

/** For a call with no event of its own. A command that ran and failed was still allowed. */
function verdictOf(result: ToolResult | undefined): Observed {
  if (!result) return 'error: the call was never made';
  const refusal = /<tool_use_error>(.*)<\/tool_use_error>/s.exec(result.text)?.[1];
  if (refusal === undefined) return result.text.includes(STOPPED) ? 'deny' : 'allow';
  return /denied by your permission settings|deny rule|No such tool/.test(refusal) ? 'deny' : `error: ${refusal}`;
}

export async function drive({ sandbox, mode, calls, serve, start }: Session): Promise<Observed[]> {
  const model = await serve(anthropicMessages);
  const steps = calls.flatMap(stepsOf);
  model.play(steps);
  const env = {
    ...model.proxy,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: API_KEY,
    CLAUDE_CODE_TMPDIR: sandbox.path('../tmp'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
  };
  const servers = calls.flatMap(({ tool, input }) => (tool === 'mcp' ? input.split('__', 1) : []));
  const mcpServers = Object.fromEntries(servers.map((name) => [name, DECLARED_SERVER.config]));
  if (servers.length > 0) sandbox.write({ '../mcp.cjs': MCP_SERVER, '../mcp.json': { mcpServers } });
  const args = [
    ...(servers.length > 0 ? ['--mcp-config', sandbox.path('../mcp.json')] : []),
    ...ARGS,
    ...(mode ? ['--permission-mode', mode] : []),
    // Without this, a fetch first asks a real server about the host.
    ...(calls.some(({ tool }) => tool === 'fetch') ? ['--settings', '{"skipWebFetchPreflight":true}'] : []),
  ];
  // Root may not bypass permissions, and 2.1.220 cannot set up its sandbox for root.
  const local = sandbox.path(LOCAL_SETTINGS);
  const isSandboxed = existsSync(local) && readFileSync(local, 'utf8').includes('"failIfUnavailable": true');
  const claude = start(args, env, { unprivileged: mode === 'bypassPermissions' || isSandboxed });
  const verdicts = new Map<string, Verdict>();
  const prompted: string[] = [];
  const isApproved = (id: string): boolean =>
    isPreparation(id) || calls.some((call) => call.id === id && call.approved);
  const note = (id: string, verdict: Verdict, cause?: string): void => {
    if (!verdicts.has(id)) verdicts.set(id, cause === 'classifier' ? cause : verdict);
  };

  /** Gives Claude Code's closing words. */
  async function turn(): Promise<string | undefined> {
    claude.send({ type: 'user', message: { role: 'user', content: PROMPT } });
    for (;;) {
      const message = await claude.receive<Message>();
      const { type, subtype, request, request_id } = message;
      if (type === 'control_request' && request) {
        note(request.tool_use_id, 'ask', request.decision_reason_type);
        prompted.push(request.tool_use_id);
        const response = isApproved(request.tool_use_id)
          ? { behavior: 'allow', updatedInput: request.input }
          : { behavior: 'deny', message: 'Declined.' };
        claude.send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
      } else if (subtype === 'permission_denied') {
        note(message.tool_use_id ?? '', 'deny', message.decision_reason_type);
      } else if (type === 'result') {
        for (const { tool_use_id } of message.permission_denials ?? []) note(tool_use_id, 'deny');
        return message.result;
      }
    }
  }

  // A run of classifier refusals ends a turn early.
  while (model.results.size < steps.length) {
    const before = model.results.size;
    const said = await turn();
    if (model.results.size === before) throw new Refusal(`claude did not take the scripted steps. It said: ${said}`);
  }
  return calls.map((call) => {
    const verdict = verdicts.get(call.id) ?? verdictOf(model.results.get(call.id));
    return verdict === 'ask' ? afterPrompts(prompted.filter((id) => id === call.id).length, call) : verdict;
  });
}
