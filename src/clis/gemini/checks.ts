import { TomlError } from 'smol-toml';
import { locate } from '../../engine/places.ts';
import { ruleWithEffect } from '../../engine/rules/text.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { viewFromRoot } from '../path-reach.ts';
import { syntaxFaults } from '../settings-file.ts';
import { notTrusted } from '../trusted-folders.ts';
import { isTrusted, layersOf, POLICY, trustFile } from './files.ts';
import { rivalsOf, standingAt, takesAll } from './priority.ts';
import { selectorsOf, tableOf } from './selectors.ts';
import { isValid, tablesIn, theirRules } from './their-rules.ts';
import { sourcesAtRoot } from './translate.ts';

const invalid = (file: string, line: number, cause: string, outcome: string, remedy: string): Finding[] => [
  { code: 'file-invalid', name: cause, detail: `${cause}, so ${outcome}.`, remedy, file, line },
];

const NO_START = 'Gemini CLI does not start';
const NO_RULES = 'Gemini CLI skips every rule in the file';
const bomFault = (file: string, outcome: string): Finding[] =>
  invalid(file, 1, 'a byte order mark', outcome, 'Save it as UTF-8 without a BOM.');

function policyFaults(snapshot: Snapshot): Finding[] {
  const file = locate(snapshot, POLICY);
  const text = snapshot.disk.read(file)?.toString() ?? '';
  if (text.startsWith('\uFEFF')) return bomFault(file, NO_RULES);
  try {
    const bad = tablesIn(text).findIndex((table) => !isValid(table));
    if (bad < 0) return [];
    const starts = text
      .split('\n')
      .flatMap((line, index) => (line.trimStart().startsWith('[[rule]]') ? index + 1 : []));
    const remedy = 'Give it a toolName, a decision (allow, ask_user or deny) and a priority from 0 to 999.';
    return invalid(file, starts[bad] ?? 1, 'an invalid rule', NO_RULES, remedy);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return invalid(file, error.line, 'invalid TOML', NO_RULES, 'Correct that line.');
  }
}

export const faults = (snapshot: Snapshot): Finding[] => [
  ...layersOf(snapshot, snapshot.root).flatMap((layer) =>
    layer.hasBom ? bomFault(layer.file, NO_START) : syntaxFaults(layer, NO_START),
  ),
  ...policyFaults(snapshot),
];

/** Compares each table, at the priority that it was written with, to the user's rules of today. */
function clashes(snapshot: Snapshot): Finding[] {
  const { items, entries } = snapshot.record;
  const theirs = theirRules(snapshot, sourcesAtRoot(snapshot));
  const written = new Map(
    entries
      .filter(({ file }) => file === POLICY)
      .map(({ value }) => String(value).split('\npriority = ') as [string, string]),
  );
  const rules = items.flatMap(({ cli, policy }) => (cli === 'gemini' ? policy.rules : []));
  return rules.flatMap((rule): Finding[] => {
    const name = ruleWithEffect(rule);
    const selectors = selectorsOf(rule, viewFromRoot(snapshot));
    return (typeof selectors === 'string' ? [] : selectors).flatMap((selector): Finding[] => {
      const table = tableOf(selector);
      const priority = written.get(table);
      // Items share tables, and one finding is enough.
      if (!written.delete(table)) return [];
      const { weakens, beatenBy } = standingAt(Number(priority), selector.effect, rivalsOf(selector, theirs));
      if (weakens) {
        const remedy = 'Apply the item again, which moves ours below it or takes ours out.';
        return [
          { code: 'rule-void', name, detail: 'it outranks a stricter rule of yours.', remedy, file: weakens.file },
        ];
      }
      if (!beatenBy || selector.extra || !(selector.effect === 'deny' || takesAll(beatenBy, selector))) return [];
      const remedy = 'Apply the item again. If this stays, narrow that rule or lower its priority.';
      return [{ code: 'rule-void', name, detail: 'a looser rule outranks it.', remedy, file: beatenBy.file }];
    });
  });
}

export async function audit(snapshot: Snapshot): Promise<Finding[]> {
  const { record, root } = snapshot;
  if (!record.items.some(({ cli }) => cli === 'gemini')) return [];
  return [
    ...(isTrusted(snapshot, root) ? [] : [notTrusted('gemini', trustFile(snapshot), root)]),
    ...clashes(snapshot),
  ];
}
