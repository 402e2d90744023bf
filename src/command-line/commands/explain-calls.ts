import { readSync } from 'node:fs';
import { errorCode, NotAttempted, Refusal } from '../../basics/errors.ts';
import { failure } from '../../basics/failure.ts';
import { MAX_COMMAND_BYTES } from '../../basics/limits.ts';
import { pause } from '../../basics/pause.ts';
import type { Call } from '../../model/call.ts';
import { shellQuote } from '../../text/quote.ts';
import { closest } from '../../text/suggest.ts';
import { CLIS_OR_ALL } from '../definitions.ts';
import { STDIN } from '../ui/output.ts';

const OPTION_TOOLS = ['edit', 'write', 'read', 'fetch', 'mcp'] as const;

export type CallOptions = Partial<Record<(typeof OPTION_TOOLS)[number], string>> & { stdin?: boolean; z?: boolean };

const MAX_INPUT_BYTES = 64 * 2 ** 20;

function readInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_INPUT_BYTES; ) {
    const chunk = Buffer.allocUnsafe(MAX_COMMAND_BYTES);
    try {
      const count = readSync(STDIN, chunk);
      if (count === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, count)));
      total += count;
    } catch (error) {
      if (errorCode(error) === 'EOF') return Buffer.concat(chunks);
      if (errorCode(error) !== 'EAGAIN') throw failure('cannot read the standard input', error);
      pause(2);
    }
  }
  throw new Refusal('the input is over the limit of 64 MiB.', 'Explain it in parts.');
}

/** A blank line is no command. */
export function commandsIn(bytes: Buffer, endAtNul = false): string[] {
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const text = bytes.toString(isUtf16 ? 'utf16le' : 'utf8').replace(/^\ufeff/, '');
  if (!endAtNul && text.includes('\0'))
    throw new NotAttempted('the input holds a NUL.', 'Add -z if each command ends at one, or save the input as UTF-8.');
  const commands = text.split(endAtNul ? '\0' : /\r?\n/).filter((command) => command.trim());
  if (commands.length > 0) return commands;
  throw new NotAttempted('there is no command on the standard input.', 'Give one command on each line.');
}

/**
 * Tells the CLI's name from the command. `literal` counts the words that came after `--`, none of which names a CLI.
 * One word is a whole command line. Several have been through the user's shell, which took their quotes.
 */
export function splitWords(words: string[], literal?: number): { name?: string; line: string } {
  const before = words.length - (literal ?? 0);
  const [first = '', second = ''] = words;
  const name = before > 0 && CLIS_OR_ALL.includes(first) ? first : undefined;
  const rest = words.slice(name ? 1 : 0);
  if (literal !== undefined && rest.length > Math.max(literal, 1))
    throw new NotAttempted('a `--` inside the command would be lost.', 'Put the whole command in quotes.');
  const looksNamed = !name && before === 2 && words.length === 2 && /^[a-z]{5,}$|^\w[oew]\w\w$/i.test(first);
  const meant =
    looksNamed &&
    second.includes(' ') &&
    closest(
      first,
      CLIS_OR_ALL.filter(({ length }) => length > 3),
    );
  if (meant)
    throw new NotAttempted(
      `unknown CLI "${first}". Did you mean "${meant}"?`,
      'If it is the command, put `--` before it.',
    );
  return { name, line: rest.length === 1 ? (rest[0] ?? '') : rest.map(shellQuote).join(' ') };
}

function checked({ tool, input }: Call): Call {
  if (Buffer.byteLength(input) > MAX_COMMAND_BYTES)
    throw new Refusal('the call is over the limit of 64 KiB a command.', 'Explain a shorter part of it.');
  if (tool === 'fetch' && !(URL.canParse(input) && new URL(input).hostname))
    throw new NotAttempted(`"${input}" is not a URL.`, 'Write it in full, as in https://example.com/page.');
  if (tool !== 'mcp') return { tool, input };
  const name = input.replace(/^mcp__/, '');
  if (/^[^\s*]+__[^\s*]+$/.test(name)) return { tool, input: name };
  throw new NotAttempted(`"${input}" does not name one MCP tool.`, 'Write SERVER__TOOL, as in github__create_issue.');
}

export function callsOf({ name, line }: ReturnType<typeof splitWords>, options: CallOptions): Call[] {
  if (options.z && !options.stdin) throw new NotAttempted('-z goes with --stdin.', 'Add --stdin, or leave -z out.');
  const named: Call[] = [
    ...(line.trim() ? [{ tool: 'shell' as const, input: line }] : []),
    ...OPTION_TOOLS.flatMap((tool) => (options[tool] === undefined ? [] : [{ tool, input: options[tool] }])),
  ];
  const count = named.length + Number(options.stdin ?? false);
  if (count !== 1) {
    const fix = `Name one command in quotes, as in \`explain ${name ? `${name} ` : ''}'npm test'\`, or one of --edit, --write, --read, --fetch, --mcp and --stdin.`;
    const asCommand = name && count === 0 ? ` For the command ${name} itself, write \`explain -- ${name}\`.` : '';
    throw new NotAttempted(
      count ? 'there is more than one call to explain.' : 'there is nothing to explain.',
      fix + asCommand,
    );
  }
  if (!options.stdin) return named.map(checked);
  return commandsIn(readInput(), options.z).map((input) => checked({ tool: 'shell', input }));
}
