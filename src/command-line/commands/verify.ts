import { constants } from 'node:os';
import { NotAttempted, Refusal } from '../../basics/errors.ts';
import { isWritten, type WrittenCli } from '../../clis/cli.ts';
import { loadCli, loadWrittenClis } from '../../clis/index.ts';
import { Missing } from '../../harness/child.ts';
import { prove, type Report, versionOf } from '../../verify/prove.ts';
import { isTerminal, painter, print, printJson, STDERR } from '../ui/output.ts';
import { factName, holds, proofLines } from '../ui/proof-report.ts';
import { wrap } from '../ui/text.ts';

interface Outcome extends Report {
  cli: WrittenCli;
  version: string;
  /** Why the facts could not be tried. */
  problem?: Refusal;
}

/** One line that rewrites itself. Empty text clears it. */
function progress(text: string): void {
  if (isTerminal(STDERR) && process.env.TERM !== 'dumb') process.stderr.write(`\r\x1b[K${text}`);
}

async function chosen(name: string | undefined): Promise<WrittenCli[]> {
  if (name === undefined) return loadWrittenClis();
  const cli = await loadCli(name);
  if (isWritten(cli)) return [cli];
  throw new NotAttempted(
    `${cli.title} is plan-only: nothing is written for it, so there is nothing to verify.`,
    `To see its snippet, run \`git setup-cli ${name} --preset guardrails --dry-run\`.`,
  );
}

/** Undefined if the CLI is not on PATH. */
async function attempt(cli: WrittenCli): Promise<Outcome | undefined> {
  const proof = await cli.proof();
  let version = 'unknown';
  try {
    progress(`Looking for ${cli.title}`);
    version = await versionOf(proof);
    const onProgress = (done: number, total: number): void =>
      progress(`Verifying ${cli.title} ${version}: ${done} of ${total} calls`);
    return { cli, version, ...(await prove(cli, proof, { onProgress })) };
  } catch (problem) {
    if (problem instanceof Missing && version === 'unknown') return undefined;
    if (!(problem instanceof Refusal) || problem instanceof NotAttempted) throw problem;
    const observed = `error: ${problem.message}`;
    const result = { fact: 'every fact can be tried', start: 'root', control: false, expected: 'yes', observed };
    return { cli, version, results: [result], holes: [], notTried: [], problem };
  } finally {
    progress('');
  }
}

function linesOf({ cli, version, problem, ...report }: Outcome): string[] {
  if (problem) {
    return [
      ...wrap(`${cli.title} could not be verified: ${problem.message}`, 'FAIL  '),
      ...(problem.fix ? wrap(problem.fix, ' fix: ') : []),
    ];
  }
  const proved = `This release of git setup-cli was proved against ${cli.provedAgainst.join(' and ')}.`;
  const lines = proofLines(`${cli.title} ${version}`, report, painter());
  return cli.provedAgainst.includes(version) ? lines : [...lines, ...wrap(proved)];
}

export async function verify(name: string | undefined, { json }: { json?: boolean }): Promise<number> {
  const clis = await chosen(name);
  // Exiting kills what was started and removes the throwaway folders.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      progress('');
      process.exit(128 + constants.signals[signal]);
    });
  }
  const outcomes: Outcome[] = [];
  const missing: string[] = [];
  for (const cli of clis) {
    const outcome = await attempt(cli);
    if (outcome && !json) print([...(outcomes.length > 0 ? [''] : []), ...linesOf(outcome)]);
    if (outcome) outcomes.push(outcome);
    else missing.push(cli.name);
  }
  if (outcomes.length === 0) {
    const { command, npmPackage } = await (clis[0] as WrittenCli).proof();
    throw new Refusal(
      name === undefined ? `no agent CLI is on PATH (looked for ${missing.join(', ')}).` : `${command} is not on PATH.`,
      `Put it on PATH, or install it: \`npm install -g ${npmPackage}\`.`,
    );
  }
  const passed = outcomes.every(({ results }) => results.every(holds));
  const ofAll = (rowsOf: (outcome: Outcome) => object[]): object[] =>
    outcomes.flatMap((outcome) =>
      rowsOf(outcome).map((row) => ({ cli: outcome.cli.name, version: outcome.version, ...row })),
    );
  if (json) {
    printJson({
      status: passed ? 'ok' : 'fail',
      results: ofAll(({ results }) => results.map((result) => ({ ...result, fact: factName(result) }))),
      holes: ofAll(({ holes }) => holes),
      notTried: ofAll(({ notTried }) => notTried),
      notOnPath: missing,
    });
  } else if (missing.length > 0) print(['', ...wrap(`Not on PATH, so not verified: ${missing.join(', ')}.`)]);
  return passed ? 0 : 1;
}
