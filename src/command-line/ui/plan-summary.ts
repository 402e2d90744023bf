import { groupBy } from '../../basics/collections.ts';
import type { NotEnforced } from '../../model/policy.ts';
import type { Rule } from '../../model/rule.ts';
import type { Waiting } from '../../plan/items/proposal.ts';
import type { Change, Plan } from '../../plan/plan.ts';
import type { Paint } from './output.ts';
import { type Line, packed, rowLines, section } from './rows.ts';
import { safe, wrap } from './text.ts';

// The opening of a plan: where the rules hold, then each rule once.

/** Up to this many are named, and the rest counted. */
const MOST_NAMED = 3;

function missedLines(rows: NotEnforced[], lead: string, verbose: boolean): string[] {
  return [...groupBy(rows, ({ reason }) => reason)].flatMap(([reason, same]) => {
    const names = [...new Set(same.map(({ rule }) => rule))];
    const shown = verbose || names.length <= MOST_NAMED ? names.join(', ') : `${names[0]} and ${names.length - 1} more`;
    return wrap(`Not enforced: ${shown}: ${reason.replace(/\.$/, '')}.`, lead);
  });
}

export function coverageLines({ coverage, notEnforced }: Plan, paint: Paint, verbose: boolean): string[] {
  const width = Math.max(...coverage.map(({ cli }) => cli.length));
  const lines = coverage.flatMap(({ cli, holds, gaps }) => {
    const missed = notEnforced.filter((row) => row.cli === cli);
    return [
      ...wrap(holds, `  ${cli.padEnd(width)}  `),
      ...[...gaps.flatMap((gap) => wrap(gap, '    ! ')), ...missedLines(missed, '    x ', verbose)].map((line) =>
        paint('yellow', line),
      ),
    ];
  });
  const short = coverage.flatMap(({ cli, needsUserHook }) => (needsUserHook ? cli : []));
  // The command stays on one line, so that it can be pasted.
  const remedy = ['  To reach every folder and worktree:', `    git setup-cli ${short.join(' ')} --hooks --global`];
  return section('Where the rules hold', [...lines, ...(short.length > 0 ? remedy : [])], paint);
}

const VERBS = {
  shell: 'run',
  read: 'read',
  edit: 'edit',
  fetch: 'fetch',
  mcp: 'use',
  action: 'action',
  native: 'rule',
};
const WHOLE = {
  shell: 'any command',
  read: 'any file',
  edit: 'any file',
  fetch: 'any URL',
  mcp: 'any MCP tool',
  action: '',
  native: '',
};

/** What follows the verb. A name that is denied everywhere stands alone. */
function objectOf({ tool, pattern, anchor, effect, except }: Rule): string {
  if (pattern === '') return WHOLE[tool];
  if (except) return `${pattern} (but not ${except.join(', ')})`;
  if (anchor === 'home') return `~/${pattern}`;
  if (anchor !== 'disk') return pattern;
  return effect !== 'allow' && pattern.startsWith('**/') ? pattern : `/${pattern}`;
}

const HEADINGS = {
  allow: ['Allow, with no prompt', 'No longer allowed'],
  ask: ['Ask first', 'No longer asked for'],
  deny: ['Deny', 'No longer denied'],
  setting: ['Also', 'Also taken back'],
} as const;

export function changeLines({ changes }: Plan, paint: Paint): string[] {
  const everyone = new Set(changes.flatMap(({ clis }) => clis));
  const kindOf = ({ subject }: Change): keyof typeof HEADINGS => ('setting' in subject ? 'setting' : subject.effect);
  const linesOf = (same: Change[]): Line[] =>
    // Rules with one verb and one reason share a row.
    Array.from(
      groupBy(same, ({ subject, clis }) =>
        'setting' in subject || !subject.reason ? subject : `${subject.tool} ${subject.reason} ${clis}`,
      ).values(),
      (group) => {
        const { subject, clis } = group[0] as Change;
        const objects = group.map((change) =>
          'setting' in change.subject ? change.subject.setting : objectOf(change.subject),
        );
        const only = clis.length < everyone.size ? `(${clis.join(', ')})` : undefined;
        return {
          text: 'setting' in subject ? subject.setting : packed(VERBS[subject.tool], objects.map(safe)),
          multiline: !('setting' in subject),
          reason: [subject.reason, only].filter(Boolean).join(' '),
        };
      },
    );
  return (['+', '-'] as const).flatMap((sign, index) =>
    Object.entries(HEADINGS).flatMap(([kind, headings]) => {
      const lines = linesOf(changes.filter((change) => kindOf(change) === kind && change.sign === sign));
      return section(headings[index] ?? '', rowLines(lines, sign, sign === '+' ? 'green' : 'red', paint), paint);
    }),
  );
}

export function waitingLines(waiting: Waiting[], paint: Paint): string[] {
  const lines = [...groupBy(waiting, ({ item }) => item)].flatMap(([item, same]) => [
    ...(item ? wrap(`${item} would`, '  ') : []),
    ...[...groupBy(same, ({ change }) => change)].flatMap(([change, rows]) =>
      wrap(`${change} (${[...new Set(rows.map(({ cli }) => cli))].join(', ')})`, '  ! ').map((line) =>
        paint('yellow', line),
      ),
    ),
  ]);
  return section('These loosen, so they need a typed yes, or their item named', lines, paint);
}
