import { relative, sep } from 'node:path';
import { ruleText } from '../../engine/rules/text.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Proposal } from '../../plan/items/proposal.ts';
import { actionOf, type Row, shownFiles } from '../../plan/plan.ts';

const rows = (list: Row[]): object[] =>
  list.map(({ kind, path, value, reason }) => ({
    key: path.join('.') || (kind === 'lines' ? 'line' : 'file'),
    value,
    reason,
  }));

/** Paths are relative to the main checkout, or with `--global` absolute, and the settings files come first. */
export function planDocument(
  { plan, snippets, waiting, learned }: Proposal,
  { root, scope }: Snapshot,
  applied: boolean,
): object {
  const fromRoot = (path: string): string => (scope === 'global' ? path : relative(root, path).replaceAll(sep, '/'));
  return {
    applied,
    files: shownFiles(plan).map((file) => ({
      path: fromRoot(file.path),
      action: actionOf(file),
      add: rows(file.add),
      remove: rows(file.remove),
      held: rows(file.held),
      kept: rows(file.kept),
      dropped: rows(file.dropped),
    })),
    notEnforced: [
      ...plan.notEnforced,
      ...snippets.flatMap(({ cli, notEnforced }) => notEnforced.map((row) => ({ cli, ...row }))),
    ],
    scripts: plan.scripts.map(({ script, exists, fresh }) => ({
      script,
      exists,
      newVersions: fresh.map(({ path, digest }) => ({ path: fromRoot(path), digest })),
    })),
    coverage: plan.coverage.map(({ cli, holds, gaps }) => ({ cli, holds, gaps })),
    waiting,
    learned: learned && {
      ...learned,
      rows: learned.rows.map(({ rule, saves, example = null, origin = null, clis, isNew }) => ({
        rule: ruleText(rule),
        reason: rule.reason,
        saves,
        example,
        origin,
        clis,
        isNew,
      })),
    },
    withheld: plan.withheld,
    notes: plan.notes,
    cautions: plan.cautions,
    snippets: snippets.map(({ cli, file, text, notes }) => ({ cli, path: file, text, notes })),
  };
}
