import { relative } from 'node:path';
import { groupBy } from '../../basics/collections.ts';
import { containerOf } from '../../documents/json.ts';
import { isObject } from '../../documents/json-value.ts';
import { userFile } from '../../engine/places.ts';
import { ruleKey, ruleText, ruleWithEffect } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import { PROGRAM_FILES } from '../../plan/hook-program.ts';
import type { Proposal } from '../../plan/items/proposal.ts';
import { actionOf, type Change, type FilePlan, type Row, type ScriptPlan, shownFiles } from '../../plan/plan.ts';
import { plural } from '../../text/quote.ts';
import { learnedLines, newRows, totalsLines } from './learn-text.ts';
import type { Paint, Style } from './output.ts';
import { changeLines, coverageLines, waitingLines } from './plan-summary.ts';
import { type Line, remarkLines, rowLines, section } from './rows.ts';
import { safe, wrap } from './text.ts';

const shortDigest = (digest: string): string => digest.slice(0, 'sha256:'.length + 12);

function textOf({ kind, path, value, rule }: Row): string {
  if (kind === 'whole') return shortDigest(String(value));
  if (kind === 'member') return `${JSON.stringify(path.at(-1))}: ${JSON.stringify(value)}`;
  if (rule && (isObject(value) || String(value).includes('\n'))) return ruleWithEffect(rule);
  // A hook's entry is a screenful of shell. Its reason says what it does, and `--json` has it whole.
  return typeof value === 'string' ? value : JSON.stringify(value).replace(/^(.{72}).{4,}/s, '$1...');
}

function entryLines(rows: Row[], mark: string, style: Style | undefined, paint: Paint, was = 'was'): string[] {
  const lineOf = (row: Row): Line => ({
    text: textOf(row) + (row.previous === undefined ? '' : ` (${was} ${row.previous})`),
    reason: row.reason,
    multiline: row.kind === 'lines',
  });
  // A CLI with weak patterns needs dozens of entries for one rule. `--json` has them all.
  const abridged = (same: Row[]): Line[] => {
    const [{ rule, reason } = {} as Row] = same;
    const summary = rule && `... and ${same.length - 2} more spellings of ${ruleText(rule)}`;
    return summary && same.length > 4 ? [...same.slice(0, 2).map(lineOf), { text: summary, reason }] : same.map(lineOf);
  };
  return [...groupBy(rows, (row) => containerOf(row).join('.'))].flatMap(([key, group]) => {
    const lines = [...groupBy(group, (row) => row.rule ?? row).values()].flatMap(abridged);
    return [...(key ? wrap(key, '  ') : []), ...rowLines(lines, mark, style, paint)];
  });
}

function fileLines(file: FilePlan, name: string, paint: Paint): string[] {
  const part = (heading: string, rows: Row[], mark: string): string[] =>
    rows.length > 0 ? ['', ...wrap(heading, '  '), ...entryLines(rows, mark, undefined, paint)] : [];
  const action = actionOf(file);
  const lines = [
    ...entryLines(file.add, '+', 'green', paint),
    ...entryLines(file.remove, '-', 'red', paint, 'back to'),
    ...part(
      'You already hold these, so they stay yours:',
      file.held.map((row) => ({ ...row, reason: undefined })),
      '=',
    ),
    ...part(
      'These protections stay, as an allow rule still names a script that they protect. Remove that rule, then undo again:',
      file.kept,
      '=',
    ),
    ...part('Left alone, and dropped from the record:', file.dropped, '?'),
  ];
  const shown = lines.length === 0 && action === 'delete' ? ['  what we made here is empty, so it goes'] : lines;
  return section(
    `${name} (${action === 'none' ? 'unchanged' : action})`,
    shown[0] === '' ? shown.slice(1) : shown,
    paint,
  );
}

export function scriptLines(scripts: ScriptPlan[], cwd: string, paint: Paint): string[] {
  const versions = scripts.flatMap(({ fresh }) =>
    [...groupBy(fresh, ({ digest }) => digest)].map(([digest, [first, ...others]]): Line => {
      const copies = others.length > 0 ? ` and ${plural(others.length, 'copy', 'copies')}` : '';
      return { text: `${shortDigest(digest)}  ${relative(cwd, first?.path ?? '')}${copies}` };
    }),
  );
  const absent = scripts.filter(({ exists }) => !exists).map(({ script }) => script);
  const advice = 'This repository has no such helpers now. A grant covers whatever is put there later.';
  return [
    ...section('Script versions that you consent to', rowLines(versions, '+', 'green', paint), paint),
    ...section(
      'Not found',
      rowLines(
        absent.map((text) => ({ text, reason: advice })),
        '?',
        'yellow',
        paint,
      ),
      paint,
    ),
  ];
}

/** Without `verbose`, an entry is shown only where the list of rules does not tell of it. */
function filesLines(files: FilePlan[], snapshot: Snapshot, paint: Paint, verbose: boolean): string[] {
  const nameOf = ({ path }: { path: string }): string =>
    snapshot.scope === 'global' ? userFile(path, snapshot) : relative(snapshot.cwd, path);
  if (verbose) return files.flatMap((file) => fileLines(file, nameOf(file), paint));
  const told = (rows: Row[]): Row[] => rows.filter(({ summarised }) => !summarised);
  const detailed = files
    .map((file) => ({ ...file, add: told(file.add), remove: told(file.remove), held: told(file.held) }))
    .filter(({ add, remove, held, kept, dropped }) =>
      [add, remove, held, kept, dropped].some(({ length }) => length > 0),
    );
  const rest = files.filter((file) => actionOf(file) !== 'none' && !detailed.some(({ path }) => path === file.path));
  const ownFolder = nameOf({ path: snapshot.ownFolder });
  const listed = [...groupBy(rest, actionOf)].flatMap(([action, same]) => {
    const names = same.map((file) => (PROGRAM_FILES.includes(file.file) ? `the hook in ${ownFolder}` : nameOf(file)));
    return wrap([...new Set(names)].join(', '), `  ${action}  `);
  });
  return [
    ...detailed.flatMap((file) => fileLines(file, nameOf(file), paint)),
    ...section(`${detailed.length > 0 ? 'Other files' : 'Files'} (--verbose shows each entry)`, listed, paint),
  ];
}

export function planLines(
  { plan, snippets, waiting = [], learned }: Proposal,
  snapshot: Snapshot,
  paint: Paint,
  verbose = false,
): string[] {
  const withheld = plan.withheld.map(({ rule, reason }) => ({ text: rule, reason }));
  const shownAsLearned = new Set(learned && newRows(learned).map(({ rule }) => ruleKey(rule)));
  const isShown = ({ sign, subject }: Change): boolean =>
    sign === '+' && 'effect' in subject && shownAsLearned.has(ruleKey(subject));
  const isQuiet = plan.coverage.length === 0;
  return [
    ...coverageLines(plan, paint, verbose),
    ...(learned ? learnedLines(learned, paint) : []),
    ...changeLines({ ...plan, changes: plan.changes.filter((change) => !isShown(change)) }, paint),
    ...filesLines(shownFiles(plan), snapshot, paint, verbose),
    ...scriptLines(plan.scripts, snapshot.cwd, paint),
    ...section('Withheld, so not granted', rowLines(withheld, 'x', undefined, paint), paint),
    ...remarkLines({ ...plan, notEnforced: isQuiet ? [] : plan.notEnforced.filter(({ cli }) => !cli) }, paint),
    ...(learned ? totalsLines(learned, paint, verbose) : []),
    ...waitingLines(waiting, paint),
    ...snippets.flatMap((snippet) => [
      ...section(
        `For ${snippet.cli}, paste this into ${snippet.file}`,
        ['', ...snippet.text.trimEnd().split('\n').map(safe)],
        paint,
      ),
      ...remarkLines(snippet, paint),
    ]),
  ].slice(1);
}
