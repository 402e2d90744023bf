// Drives Copilot's full-screen interface, the only place where it shows a hook's prompt. Every prompt gets a yes.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { toolCall, variablesFor, verdictOf } from '../../src/clis/copilot/proof/drive.ts';
import { PROMPT } from '../../src/harness/model.ts';
import { afterPrompts } from '../../src/harness/proof.ts';
import { openAiChat } from '../../src/harness/protocols/openai-chat.ts';
import { timeLimit } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { onTerminal } from '../support/terminal.ts';

/** The screen is redrawn in pieces, so the prompts are counted in the session's own log. */
function eventsIn(folder) {
  const logs = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('events.jsonl'));
  const lines = logs.flatMap((file) => readFileSync(join(folder, file), 'utf8').split('\n').slice(0, -1));
  return lines.map((line) => JSON.parse(line));
}

async function drive({ sandbox, cwd, calls, serve }, command) {
  const model = await serve(openAiChat);
  model.play(calls.map((call) => ({ id: call.id, ...toolCall(call, false) })));
  sandbox.write({ '~/.copilot/session-state': null });
  const env = { ...sandbox.env, ...variablesFor(model, false) };
  const terminal = onTerminal([...command, '-i', PROMPT], { cwd, env });
  const logged = (kind) => eventsIn(sandbox.path('~/.copilot')).filter(({ type }) => type === `permission.${kind}`);
  for (const deadline = Date.now() + timeLimit() * 1000; model.results.size < calls.length; await setTimeout(300)) {
    if (Date.now() > deadline) throw new Error(`Copilot stalled at:\n${terminal.text().slice(-2000)}`);
    if (logged('requested').length > logged('completed').length) terminal.type('\r');
  }
  // Ctrl-C until it has left. Killed, it would go on writing to the home folder for a while.
  do terminal.type('\x03');
  while (await Promise.race([terminal.exit.then(() => false), setTimeout(300, true)]));
  return calls.map((call) => {
    const prompts = logged('requested').filter(({ data }) => data.permissionRequest.toolCallId === call.id).length;
    return prompts > 0 ? afterPrompts(prompts, call) : verdictOf(model.results.get(call.id));
  });
}

export function watch(_, sandbox, { run, flags = [], ...visit }) {
  const start = run ? [process.execPath, sandbox.program, 'run', ...run, '--yes', '--'] : ['copilot'];
  return observe({ command: 'copilot', drive: (session) => drive(session, [...start, ...flags]) }, sandbox, visit);
}
