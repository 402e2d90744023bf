import { CLI_NAMES, MAIN_CLI } from '../clis/index.ts';
import { MODES, RUN_MODES } from '../model/policy.ts';
import { PRESETS } from '../policy/presets.ts';
import { sentence } from '../text/quote.ts';
import { APPLY, COMMANDS, type Definition, withValue } from './definitions.ts';
import { wrap } from './ui/text.ts';

export interface Section {
  title: string;
  rows: [term: string, text: string][];
}

export const usageOf = ({ name, usage }: Definition): string[] =>
  usage.map((line) => ['git setup-cli', name, line].filter(Boolean).join(' '));

export const optionsOf = ({ flags }: Definition): Section['rows'] => flags.map((flag) => [withValue(flag), flag.help]);

export const presetSection = (): Section => ({
  title: 'Presets',
  rows: Object.entries(PRESETS).map(([name, { summary }]) => [name, summary]),
});

export const modeSection = (modes: readonly string[]): Section => ({
  title: 'Modes',
  rows: Object.entries({ ...MODES, ...RUN_MODES }).filter(([name]) => modes.includes(name)),
});

export const CLI_SENTENCE = `<cli> is one of ${CLI_NAMES.join(', ')}; all is those that are on PATH or have settings here.`;

export function help(definition: Definition): string[] {
  const choicesOf = (name: string): readonly string[] | undefined =>
    definition.flags.find((flag) => flag.name === name)?.choices;
  const modes = choicesOf('mode');
  const sections: Section[] = [
    { title: 'Options', rows: optionsOf(definition) },
    { title: 'Commands', rows: definition === APPLY ? COMMANDS.map(({ name, summary }) => [name, summary]) : [] },
    ...(choicesOf('preset') ? [presetSection()] : []),
    ...(modes ? [modeSection(modes)] : []),
  ];
  return [
    ...usageOf(definition).map((line, index) => `${index === 0 ? 'usage:' : '      '} ${line}`),
    '',
    ...wrap(
      [sentence(definition.summary), ...(definition.choices?.includes(MAIN_CLI) ? [CLI_SENTENCE] : [])].join(' '),
    ),
    ...sections
      .filter(({ rows }) => rows.length > 0)
      .flatMap(({ title, rows }) => {
        const width = Math.max(...rows.map(([term]) => term.length));
        return ['', `${title}:`, ...rows.flatMap(([term, text]) => wrap(text, `  ${term.padEnd(width)}  `))];
      }),
  ];
}
