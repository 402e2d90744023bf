import { remembering } from '../../basics/remembering.ts';
import { actionsGrantedBy, type GrantedAction } from '../../engine/actions/granted.ts';
import { ACTIONS } from '../../engine/actions/table.ts';
import { covers } from '../../engine/rules/compare.ts';
import { anchorsOf, matcherFor } from '../../engine/rules/matches.ts';
import type { NativeRule } from '../../model/config.ts';
import type { Rule } from '../../model/rule.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import type { Audited } from './audited.ts';

const HOME: Rule = { effect: 'allow', tool: 'edit', anchor: 'home', pattern: '**' };

/** Everyday git: a grant of it is a normal choice, although some of its options lose work. */
const EVERYDAY = /^git (?:checkout|restore|switch|rm|stash|branch|worktree|submodule)\b/;

/** Everyday too, unless the rule itself names the option. */
const OBSCURE = /(?<=^(?:docker|podman)\b.* build) --push$|(?<=^kubectl apply) --prune$/;

/** `mvn test *` is everyday too, although a second task, such as `deploy`, could follow. */
const BUILD_TASK = /^\S*(?:gradle|mvn)\S* (?:.* )?[^-\s]\S* \*$/;

/** Lines that people know. The table's first may be no real command, as in `gcloud builds delete`. */
const KNOWN_LINES = [
  'git push --force',
  'git clean -fd',
  'aws s3 rb s3://a --force',
  'gcloud projects delete a',
  'az group delete -n a',
  'supabase db reset',
  'npx supabase db reset',
];

/** The line to warn about, if any. A merge can be reverted, and so can a push that is not forced. */
function harmfulLine({ action, command, example }: GrantedAction, pattern: string): string | undefined {
  if (action === 'merge' || (EVERYDAY.test(command) && action !== 'erase-history')) return undefined;
  if (OBSCURE.test(example) && !pattern.includes(' --p')) return undefined;
  if (BUILD_TASK.test(pattern) && example !== pattern.slice(0, -' *'.length)) return undefined;
  // Most programs have some obscure way to do harm, so a grant of a whole one is judged by the well-known ways.
  const { always, unclear } = ACTIONS[action];
  const isWellKnown =
    action !== 'erase-history' && [...always, ...unclear].some((known) => matchesWildcard(known, `${example} `));
  if (/^\S+ ?\*$/.test(pattern) && !isWellKnown) return undefined;
  if (action !== 'push' || / (?:-f|--force|--mirror|--delete)\b/.test(example)) return example;
  return /(?: |push)\*$/.test(pattern) ? `${example} --force` : undefined;
}

/** Gives what an allow hands over that cannot be undone, as the rest of "It ...". What an ask or deny stops is left out. */
export function destructiveFinder({ live, ours, snapshot }: Audited): (allow: NativeRule) => string | undefined {
  const asksAndDenies = live.filter(({ effect, partial }) => effect !== 'allow' && !partial);
  const anchors = anchorsOf(snapshot);
  const highestPrecedenceAgainst = remembering((command: string): number => {
    const matches = matcherFor({ tool: 'shell', input: command }, anchors);
    return asksAndDenies.reduce(
      (most, rule) => (rule.meaning.some(matches) ? Math.max(most, rule.precedence) : most),
      -Infinity,
    );
  });

  function handedOver(rule: Rule, { precedence }: NativeRule): string | undefined {
    if (rule.tool === 'edit')
      return rule.pattern && covers(rule, HOME, anchors) ? 'can rewrite any file in your home folder' : undefined;
    if (rule.tool !== 'shell') return undefined;
    const lines = actionsGrantedBy(rule.pattern).flatMap((granted) => harmfulLine(granted, rule.pattern) ?? []);
    const runs = (line: string): boolean => highestPrecedenceAgainst(line) < precedence;
    const line = lines.find(runs);
    return line && `runs \`${KNOWN_LINES.find((one) => matchesWildcard(rule.pattern, one) && runs(one)) ?? line}\``;
  }

  // The user named each of ours, and saw it in a plan.
  return (allow) =>
    ours.ofRule(allow) ? undefined : allow.meaning.map((rule) => handedOver(rule, allow)).find(Boolean);
}
