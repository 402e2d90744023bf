import type { Planner } from '../../analysis/explain/advice.ts';
import { type Session, sessionOf } from '../../analysis/explain/verdict.ts';
import { trusting } from '../../analysis/trusting.ts';
import { remembering } from '../../basics/remembering.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { MAIN_CLI } from '../../clis/index.ts';
import { rememberingDisk } from '../../engine/overlay-disk.ts';
import { readSnapshot } from '../../host/read.ts';
import type { Call, Verdict } from '../../model/call.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import { installedClis } from '../../plan/items/installed.ts';
import { maskSecretsOf } from '../../text/secrets.ts';
import { explanationLines, type Result, resultLines } from '../ui/explanation.ts';
import { painter, print, printJson, STDERR } from '../ui/output.ts';
import { safe } from '../ui/text.ts';
import { type CallOptions, callsOf, splitWords } from './explain-calls.ts';
import { readableClis } from './readable-clis.ts';

interface Options extends CallOptions {
  mode?: Mode;
  trusted?: boolean;
  policy?: string;
  expect?: Verdict;
  json?: boolean;
}

const loadAsIf = () => import('../../plan/items/as-if.ts');
const plan: Planner = async (...request) => (await loadAsIf()).asIfApplied(...request);

/** With none installed, as in CI, it is all six, so that `--expect` never passes for want of a CLI. */
async function clisOfAll(clis: WrittenCli[], policy: string | undefined, snapshot: Snapshot): Promise<WrittenCli[]> {
  const named = policy === undefined ? undefined : await (await loadAsIf()).clisOfPolicy(policy, snapshot);
  const found = named ? clis.filter(({ name }) => named.includes(name)) : installedClis(clis, snapshot);
  return found.length > 0 ? found : clis;
}

async function sessionsFor(name: string, options: Options): Promise<{ sessions: Session[]; notes: string[] }> {
  const { policy, trusted, mode } = options;
  const candidates = await readableClis(name);
  const real = readSnapshot(candidates, { anywhere: true });
  const chosen = name === 'all' ? await clisOfAll(candidates, policy, real) : candidates;
  // A policy is tested in fresh clones, which no CLI trusts yet.
  const clis = trusted || policy ? chosen.map((cli) => trusting(cli)) : chosen;
  const { snapshot, notes } = policy
    ? await (await loadAsIf()).asIfPolicy(clis, policy, real)
    : { snapshot: real, notes: [] };
  const shared = { ...snapshot, disk: rememberingDisk(snapshot.disk) };
  return { sessions: await Promise.all(clis.map((cli) => sessionOf(cli, shared, mode))), notes };
}

async function explainOne(session: Session, call: Call, notes: string[], json?: boolean): Promise<Result[]> {
  const found = await (await import('../../analysis/explain/index.ts')).explainCall(session, call, plan);
  const explanation = maskSecretsOf(call.input, { ...found, notes: [...found.notes, ...notes] });
  if (json) printJson(explanation);
  else print(explanationLines(explanation, session.cli.title, session.snapshot, painter()));
  return [{ ...explanation, text: '' }];
}

async function explainMany(sessions: Session[], calls: Call[], notes: string[], options: Options): Promise<Result[]> {
  // A shell history holds the same command many times. All the calls are of one tool.
  const tool = calls[0]?.tool ?? 'shell';
  const resultsFor = remembering((input: string): Result[] =>
    maskSecretsOf(
      input,
      sessions.map(({ cli, rule }) => ({ cli: cli.name, text: input, ...rule({ tool, input }) })),
    ),
  );
  const results = calls.flatMap(({ input }) => resultsFor(input));
  const [call] = options.stdin ? [] : calls;
  for (const [index, session] of sessions.entries()) {
    const result = results[index];
    if (call && result)
      result.caveat = await (await import('../../analysis/explain/caveat.ts')).caveatOn(session, call, result);
  }
  const [{ snapshot }] = sessions as [Session];
  const shows = { cli: sessions.length > 1 || !options.stdin, text: options.stdin === true };
  if (options.json) printJson({ results, notes });
  else print(resultLines(results, shows, notes, snapshot, painter()));
  return results;
}

const MAX_MISMATCHES = 20;

export async function explain(words: string[], options: Options, literal?: number): Promise<number> {
  const question = splitWords(words, literal);
  const calls = callsOf(question, options);
  const { sessions, notes } = await sessionsFor(question.name ?? MAIN_CLI, options);
  const [[session], [call]] = [sessions, calls];
  const isOne = session && call && question.name !== 'all' && !options.stdin;
  const results = isOne
    ? await explainOne(session, call, notes, options.json)
    : await explainMany(sessions, calls, notes, options);

  const wrong = results.filter(({ verdict }) => verdict !== (options.expect ?? verdict));
  if (wrong.length === 0) return 0;
  const lines = wrong
    .slice(0, MAX_MISMATCHES)
    .map(
      ({ cli, text, verdict }) =>
        `Expected ${options.expect}, but the verdict is ${verdict}${isOne ? '.' : ` in ${cli}: ${safe(text)}`}`,
    );
  print(wrong.length > lines.length ? [...lines, `And ${wrong.length - lines.length} more.`] : lines, STDERR);
  return 1;
}
