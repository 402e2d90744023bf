import { valueAt } from '../../documents/json-value.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Json } from '../../model/entry.ts';
import { shellQuote } from '../../text/quote.ts';
import { answerText, ask } from './hook/rules.ts';

export type HookCommand = [node: string, program: string, rulesFile: string, root: string];

/**
 * Copilot denies every call when a hook fails, and ignores half an answer. So the shell holds the output back, and
 * turns a failure into an ask. On Windows the program is started directly, and a failure to start it denies.
 */
export function handlerOf(command: HookCommand, platform: NodeJS.Platform): Json {
  const [exec, ...args] = command;
  if (platform === 'win32') return { type: 'command', exec, args };
  const fallback = shellQuote(answerText(ask('the hook cannot run. See git setup-cli doctor.')));
  return { type: 'command', bash: `o=$(${command.map(shellQuote).join(' ')}) || o=${fallback}; printf %s "$o"` };
}

/** The Node.js binary that a handler starts. */
export function nodeOf(handler: Json): string {
  const exec = valueAt(handler, ['exec']);
  return String(exec ?? parseCommandLine(String(valueAt(handler, ['bash']))).commands[0]?.words[0]?.value);
}
