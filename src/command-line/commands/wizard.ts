import { join } from 'node:path';
import { NotAttempted } from '../../basics/errors.ts';
import { MAIN_CLI } from '../../clis/index.ts';
import type { Code, Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { flagOf, HOOKS, scriptsIn, TABLES } from '../../policy/item.ts';
import { APPLY } from '../definitions.ts';
import { help } from '../help.ts';
import { ask, canAsk } from '../ui/consent.ts';
import { isTerminal, painter, print, STDERR, STDOUT } from '../ui/output.ts';
import { reportLines } from '../ui/report.ts';
import { apply } from './apply.ts';
import { diagnose } from './doctor.ts';

interface Offer {
  id: string;
  summary: string;
  selected: boolean;
}

const grantsScripts = (id: string): boolean => TABLES.get(id)?.withheld !== undefined;

function offers(findings: Finding[], { root, disk, record }: Snapshot): Offer[] {
  const found = (...codes: Code[]): Finding[] => findings.filter(({ code }) => codes.includes(code));
  const due = found('not-applied', 'out-of-date').map(({ name }) => name);
  const tables = [...TABLES]
    .filter(
      ([id, { suits }]) => due.includes(flagOf({ id })) && (suits?.some((path) => disk.stat(join(root, path))) ?? true),
    )
    .map(([id, { summary }]): Offer => ({ id, summary, selected: grantsScripts(id) }));
  const flag = (id: string, when: boolean, selected = false): Offer[] =>
    when ? [{ id, summary: APPLY.flags.find(({ name }) => name === id)?.help ?? '', selected }] : [];
  const scripted = tables.some(({ id }) => grantsScripts(id)) || scriptsIn(record.items).length > 0;
  return [
    ...tables.filter(({ id }) => grantsScripts(id)),
    ...flag(HOOKS, scripted && !record.items.some(({ id }) => id === HOOKS), true),
    ...tables.filter(({ id }) => !grantsScripts(id)),
    ...flag('repair', found('rule-dead', 'rule-too-narrow').length > 0),
    ...flag('prune', found('rule-dead', 'rule-redundant', 'rule-secret', 'withheld-grant', 'legacy-key').length > 0),
  ];
}

export async function wizard(): Promise<number> {
  if (!canAsk() || !isTerminal(STDOUT)) {
    print(help(APPLY), STDERR);
    return 2;
  }
  const { snapshot, reports } = await diagnose();
  print([...reportLines(reports, snapshot, painter()), '']);
  const choices = offers(reports[0]?.findings ?? [], snapshot).map(({ id, summary, selected }) => ({
    title: flagOf({ id }),
    description: summary,
    value: id,
    selected,
  }));
  const question = {
    message: 'What should be set up?',
    hint: 'Space ticks, Enter goes on',
    instructions: false,
    optionsPerPage: 14,
  };
  const ticked = choices.length > 0 ? await ask<string[]>({ type: 'multiselect', choices, ...question }) : [];
  if (!ticked) throw new NotAttempted('cancelled, so nothing was written.');

  const guardable = ticked.some(grantsScripts) || scriptsIn(snapshot.record.items).length > 0;
  const ids = ticked.filter((id) => id !== HOOKS || guardable);
  if (ids.length === 0) {
    print(['There is nothing to do.']);
    return 0;
  }
  print([
    '',
    'The same as one command:',
    `  git setup-cli ${MAIN_CLI} ${ids.map((id) => flagOf({ id })).join(' ')}`,
    '',
  ]);
  const presets = ids.flatMap((id) => /^preset:(.*)/.exec(id)?.[1] ?? []);
  const switches = Object.fromEntries(ids.filter((id) => !id.includes(':')).map((id) => [id, true]));
  return apply([MAIN_CLI], { ...switches, ...(presets.length > 0 && { preset: presets }) });
}
