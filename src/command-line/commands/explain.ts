import { NotAttempted, Refusal } from '../../basics/errors.ts';
import { MAX_COMMAND_BYTES } from '../../basics/limits.ts';
import { isWritten } from '../../clis/cli.ts';
import { loadCli, MAIN_CLI } from '../../clis/index.ts';
import { readPlace } from '../../host/read.ts';
import type { Call, Verdict } from '../../model/call.ts';
import type { Mode } from '../../model/policy.ts';
import { shellQuote } from '../../text/quote.ts';
import { maskSecretsOf } from '../../text/secrets.ts';
import { explanationLines } from '../ui/explanation.ts';
import { painter, print, printJson, STDERR } from '../ui/output.ts';

const OPTION_TOOLS = ['edit', 'write', 'read', 'fetch'] as const;

type Options = Partial<Record<(typeof OPTION_TOOLS)[number], string>> & {
  mode?: Mode;
  trusted?: boolean;
  expect?: Verdict;
  json?: boolean;
};

function callOf(words: string[], options: Options): Call {
  // One word is a whole command line. Several have been through the user's shell, which took their quotes.
  const line = words.length === 1 ? (words[0] ?? '') : words.map(shellQuote).join(' ');
  if (words.length > 1 && process.argv.indexOf('--') > process.argv.indexOf(words[0] ?? '')) {
    throw new NotAttempted('a `--` inside the command would be lost.', 'Put the whole command in quotes.');
  }
  const [call, other] = [
    ...(line.trim() ? [{ tool: 'shell' as const, input: line }] : []),
    ...OPTION_TOOLS.flatMap((tool) => (options[tool] === undefined ? [] : [{ tool, input: options[tool] }])),
  ];
  if (!call || other) {
    const fix =
      "Name one command in quotes, as in `explain 'npm test'`, or one of --edit, --write, --read and --fetch.";
    throw new NotAttempted(call ? 'there is more than one call to explain.' : 'there is nothing to explain.', fix);
  }
  if (Buffer.byteLength(call.input) > MAX_COMMAND_BYTES) {
    throw new Refusal('the call is over the limit of 64 KiB a command.', 'Explain a shorter part of it.');
  }
  if (call.tool === 'fetch' && !(URL.canParse(call.input) && new URL(call.input).hostname)) {
    throw new NotAttempted(`"${call.input}" is not a URL.`, 'Write it in full, as in https://example.com/page.');
  }
  return call;
}

export async function explain(words: string[], options: Options): Promise<number> {
  const call = callOf(words, options);
  const cli = await loadCli(MAIN_CLI);
  if (!isWritten(cli) || !cli.explain) throw new NotAttempted(`${cli.title} has no rule matcher.`);
  const place = await readPlace([cli]);
  const explanation = maskSecretsOf(call.input, await cli.explain(call, place, options));
  if (options.json) printJson(explanation);
  else print(explanationLines(explanation, cli.title, place, painter()));
  if (options.expect === undefined || options.expect === explanation.verdict) return 0;
  print([`Expected ${options.expect}, but the verdict is ${explanation.verdict}.`], STDERR);
  return 1;
}
