// The table and the holes come from the scenarios that `verify` runs, so the page claims nothing that is not tried.
import { groupBy } from '../../src/basics/collections.ts';
import { loadWrittenClis } from '../../src/clis/index.ts';
import type { Scenario, Start } from '../../src/harness/proof.ts';
import { table } from './run.ts';

const PLACE_NAMES: Record<Start, string> = {
  root: 'root',
  subdirectory: 'subfolder',
  'nested worktree': 'worktree',
  'sibling worktree': 'worktree',
};
const PLACES = [...new Set(Object.values(PLACE_NAMES))];

const startsOf = ({ starts = ['root'] }: Scenario): Start[] => starts;

function placesOf(scenarios: Scenario[]): string[] {
  const names = scenarios.flatMap(startsOf).map((start) => PLACE_NAMES[start]);
  return PLACES.filter((place) => names.includes(place));
}

/** From one CLI's scenarios for one claim. */
function cell(scenarios: Scenario[]): string {
  const holds = placesOf(scenarios.filter(({ facts, cannotTry }) => facts && !cannotTry));
  const fails = placesOf(scenarios.filter(({ holes }) => holes));
  if (holds.length === PLACES.length) return 'all three';
  if (holds.length === 0) return fails.length > 0 ? '**no**' : '–';
  return fails.length > 0 ? `${holds.join(', ')} **only**` : holds.join(', ');
}

export async function enforcement(): Promise<string> {
  const clis = await loadWrittenClis();
  const columns = await Promise.all(clis.map(async (cli) => ({ cli, scenarios: (await cli.proof()).scenarios })));
  const claims = new Set(columns.flatMap(({ scenarios }) => scenarios.flatMap(({ claim }) => claim ?? [])));
  const rows = [...claims].map((claim) => [
    claim,
    ...columns.map(({ scenarios }) => cell(scenarios.filter((scenario) => scenario.claim === claim))),
  ]);

  const holes = columns.flatMap(({ cli, scenarios }) =>
    scenarios
      .filter((scenario) => startsOf(scenario).length > 0)
      .flatMap(({ holes = [] }) => holes.map(([name, call]) => ({ name, title: cli.title, isShown: Boolean(call) }))),
  );
  const list = (shown: boolean): string =>
    [
      ...groupBy(
        holes.filter(({ isShown }) => isShown === shown),
        ({ name }) => name,
      ),
    ]
      .map(([name, all]) => {
        const where = all.length === clis.length ? 'every CLI' : all.map(({ title }) => title).join(', ');
        return `- ${name.replace(/^./, (first) => first.toUpperCase())}: ${where}.`;
      })
      .join('\n');

  return [
    table(
      ['What holds', ...clis.map(({ name, title }) => `[${title}](clis/${name}.md)`)],
      [...rows, ['Proved against', ...clis.map(({ provedAgainst }) => provedAgainst.join(', '))]],
    ),
    '## Holes',
    '`verify` shows each of these with a call that gets past the rules:',
    list(true),
    'It lists these without trying them:',
    list(false),
  ].join('\n\n');
}
