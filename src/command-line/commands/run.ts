import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadCli } from '../../clis/index.ts';
import { readSnapshot } from '../../host/read.ts';
import { checkSupport } from '../../plan/items/read-items.ts';
import { planRun, type RunOptions } from '../../plan/items/run-plan.ts';
import { refuseUnenforced } from '../../plan/plan.ts';
import { maskArguments } from '../../text/secrets.ts';
import { requireConsent } from '../ui/consent.ts';
import { isTerminal, painter, print, printJson, STDERR, STDIN } from '../ui/output.ts';
import { printedRun, runLines } from '../ui/run-text.ts';
import { wrap } from '../ui/text.ts';

export async function run(
  name: string,
  args: string[],
  options: RunOptions & { print?: boolean; yes?: boolean; strict?: boolean; json?: boolean },
): Promise<number> {
  const cli = await loadCli(name);
  checkSupport([cli], { ...options, mode: undefined });
  const snapshot = readSnapshot([cli]);
  const folder = join(snapshot.disk.realpath(tmpdir()) ?? tmpdir(), `git-setup-cli-${randomUUID().slice(0, 13)}`);
  const plan = await planRun(cli, options, { folder, args }, snapshot);
  if (options.strict) refuseUnenforced(plan.notEnforced, 'nothing was started');

  if (options.json || options.print) {
    const { command, args, env, files, notEnforced, notes, cautions } = plan;
    if (options.json) printJson({ command, args: maskArguments(args), env, files, notEnforced, notes, cautions });
    else print(printedRun(plan));
    return 0;
  }
  // Stdout is the CLI's.
  const lines =
    plan.needsConsent || plan.policy.rules.length === 0 ? runLines(cli.title, plan, snapshot.cwd, painter(STDERR)) : [];
  const said = lines.length > 0 ? lines : plan.notices.flatMap((notice) => wrap(notice));
  if (said.length > 0) print([...said, ''], STDERR);
  if (plan.needsConsent && !options.yes) await requireConsent(`Start ${cli.title}?`, 'nothing was started');
  return (await import('../../host/start.ts')).start(plan, folder, isTerminal(STDIN));
}
