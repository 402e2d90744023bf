import { sentence } from '../text/quote.ts';
import { APPLY, COMMANDS } from './definitions.ts';
import { CLI_SENTENCE, modeSection, optionsOf, presetSection, type Section, usageOf } from './help.ts';

const roff = (text: string): string =>
  `\\&${text.replaceAll('\\', '\\e').replaceAll('-', '\\-').replaceAll("'", '\\(aq')}`;
const terms = (rows: Section['rows']): string[] =>
  rows.flatMap(([term, text]) => ['.TP', `\\fB${roff(term)}\\fR`, roff(text)]);
const section = ({ title, rows }: Section): string[] => [`.SH ${title.toUpperCase()}`, ...terms(rows)];

const EXIT_STATUS: Section = {
  title: 'Exit status',
  rows: [
    ['0', 'done, nothing to do, a dry run, or a doctor report with at most warnings'],
    ['1', 'refused or failed, or a failed doctor check, verify or --expect, or a looser diff'],
    ['2', 'not attempted: a usage error, no consent, or an unsupported or plan-only item'],
  ],
};

const FILES: Section = {
  title: 'Files',
  rows: [['<git-common-dir>/setup-cli/record.json', 'what was written, so that it can be undone']],
};

export const manPage = (version: string): string =>
  [
    `.TH GIT\\-SETUP\\-CLI 1 "" "git-setup-cli ${version}" "Git Manual"`,
    '.nh',
    '.ad l',
    '.SH NAME',
    'git\\-setup\\-cli \\- set up what a coding agent may do in this repository',
    '.SH SYNOPSIS',
    '.nf',
    ...[APPLY, ...COMMANDS].flatMap(usageOf).map(roff),
    '.fi',
    '.SH DESCRIPTION',
    roff(`${APPLY.summary} ${CLI_SENTENCE}`),
    ...section({ title: 'Options', rows: optionsOf(APPLY) }),
    '.SH COMMANDS',
    ...COMMANDS.flatMap((command) => [
      `.SS ${command.name}`,
      roff(sentence(command.summary)),
      ...terms(optionsOf(command)),
    ]),
    ...section(presetSection()),
    ...section(
      modeSection(COMMANDS.flatMap(({ flags }) => flags.flatMap((flag) => ('choices' in flag && flag.choices) || []))),
    ),
    ...section(EXIT_STATUS),
    ...section(FILES),
    '',
  ].join('\n');
