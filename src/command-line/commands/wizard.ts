import { join } from 'node:path';
import { refusalOf } from '../../basics/errors.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { CLI_NAMES, loadWrittenClis, MAIN_CLI } from '../../clis/index.ts';
import { readSnapshot } from '../../host/read.ts';
import type { Snapshot } from '../../model/place.ts';
import { installedClis } from '../../plan/items/installed.ts';
import type { Choice } from '../../plan/items/options.ts';
import { refuseWorktree } from '../../plan/items/proposal.ts';
import { readinessOf } from '../../plan/readiness.ts';
import { checkPlace } from '../../plan/safe-target.ts';
import { flagOf, LEARNED, TABLES } from '../../policy/item.ts';
import { APPLY } from '../definitions.ts';
import { help } from '../help.ts';
import { canAsk, choose } from '../ui/consent.ts';
import { isTerminal, print, STDERR, STDOUT } from '../ui/output.ts';
import { apply } from './apply.ts';

/** A good set-up for anyone. The rest is offered unticked, where it suits the repository. */
const RECOMMENDED = ['preset:guardrails', 'preset:secrets', LEARNED];

function cliChoices(clis: WrittenCli[], snapshot: Snapshot): Choice<string>[] {
  const installed = installedClis(clis, snapshot);
  return (installed.length > 0 ? installed : clis).map((cli) => {
    const obstacle = readinessOf(cli, snapshot).noRules
      ? undefined
      : refusalOf(() => cli.targets.map(({ file }) => checkPlace(file, undefined, snapshot)));
    return {
      title: `for ${cli.title}`,
      description: obstacle && `needs \`git setup-cli ${cli.name} --hooks --global\` first: ${obstacle.message}`,
      selected: !obstacle && (installed.length > 0 || cli.name === MAIN_CLI),
      value: cli.name,
    };
  });
}

function itemChoices({ root, disk }: Snapshot): Choice<string>[] {
  const suited = [...TABLES].filter(
    ([id, { suits }]) => id !== 'preset:ctrlyoke' && (suits?.some((path) => disk.stat(join(root, path))) ?? true),
  );
  const flags = [LEARNED, 'repair', 'prune'].map(
    (id) => [id, { summary: APPLY.flags.find(({ name }) => name === id)?.help }] as const,
  );
  const choices = [...suited, ...flags].map(([id, table]) => ({
    title: flagOf({ id }),
    description: table.summary,
    selected: RECOMMENDED.includes(id) || 'withheld' in table,
    value: id,
  }));
  return choices.sort((a, b) => Number(b.selected) - Number(a.selected));
}

/** One list of the CLIs and items, ticked as most people want it. The ordinary plan and its questions follow. */
export async function wizard(): Promise<number> {
  if (!canAsk() || !isTerminal(STDOUT)) {
    print(help(APPLY), STDERR);
    return 2;
  }
  const clis = await loadWrittenClis();
  const snapshot = readSnapshot(clis);
  refuseWorktree(snapshot);
  const ticked = await choose('What should be set up?', [...cliChoices(clis, snapshot), ...itemChoices(snapshot)]);
  const names = ticked.filter((value) => CLI_NAMES.includes(value));
  const ids = ticked.filter((value) => !CLI_NAMES.includes(value));
  // Script grants are written for the main CLI alone.
  const wanted = ids.filter((id) => names.includes(MAIN_CLI) || !TABLES.get(id)?.withheld);
  if (names.length === 0 || wanted.length === 0) {
    print([`No ${names.length === 0 ? 'CLI' : 'item'} is ticked, so there is nothing to do.`]);
    return 0;
  }
  const command = ['git setup-cli', ...names, ...wanted.map((id) => flagOf({ id }))].join(' ');
  print(['', 'The same as one command:', `  ${command}`, '']);
  const presets = wanted.flatMap((id) => /^preset:(.*)/.exec(id)?.[1] ?? []);
  const switches = Object.fromEntries(wanted.filter((id) => !id.includes(':')).map((id) => [id, true]));
  // The learned rules are in the plan, and asking about each would be one more question.
  return apply(names, {
    ...switches,
    ...(presets.length > 0 && { preset: presets }),
    ...(!switches.prune && { choose: undefined }),
  });
}
