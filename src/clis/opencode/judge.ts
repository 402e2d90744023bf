import { join } from 'node:path';
import { remembering } from '../../basics/remembering.ts';
import type { Place } from '../../model/place.ts';
import type { Effect } from '../../model/rule.ts';
import { literalIndex } from '../../text/literal-index.ts';
import { dataFolder, userFolder } from './files.ts';
import { BUILT_IN, fits, toolsNamedBy } from './keys.ts';
import type { PatternRule, PermissionRule } from './rules.ts';

/** The rule that decides a permission for a command, path or address. It may be a built-in one, which has no file. */
export type Judge = (permission: string, text: string) => PatternRule | PermissionRule;

export const isFromFile = (rule: PatternRule): rule is PermissionRule => 'file' in rule;

const builtIn = (key: string, pattern: string, effect: Effect): PatternRule => ({
  key,
  pattern: pattern.replaceAll('\\', '/'),
  effect,
});
const ANYTHING = builtIn('*', '*', 'allow');

/** What comes before the user's rules, and what comes after them. */
function builtInRules(agent: string, place: Place): [PatternRule[], PatternRule[]] {
  const { env, home } = place;
  const skills = [userFolder(place), ...['.opencode', '.claude', '.agents'].map((name) => join(home, name))];
  const open = (folder: string): PatternRule => builtIn('external_directory', join(folder, '*'), 'allow');
  const before = [
    builtIn('external_directory', '*', 'ask'),
    ...[join(env.TMPDIR ?? env.TEMP ?? '/tmp', 'opencode'), ...skills.map((folder) => join(folder, 'skill*', '*'))].map(
      open,
    ),
    ...[builtIn('read', '*.env', 'ask'), builtIn('read', '*.env.*', 'ask'), builtIn('read', '*.env.example', 'allow')],
    ...(agent === 'plan' ? [builtIn('edit', '*', 'deny'), builtIn('edit', '.opencode/plans/*.md', 'allow')] : []),
  ];
  return [before, [open(join(dataFolder(place), 'tool-output'))]];
}

/** `rules` are those of the top level and then the agent's, in order. */
export function judgeOf(rules: PatternRule[], agent: string, place: Place): Judge {
  const [before, after] = builtInRules(agent, place);
  const all = [...before, ...rules, ...after];
  const indexFor = remembering((tool: string) =>
    literalIndex(
      all.filter(({ key }) => toolsNamedBy(key).includes(tool)),
      ({ pattern }) => pattern.replace(/ \*$/, '').split(/[*?]/),
    ),
  );
  return (permission, given) => {
    const text = given.replaceAll('\\', '/');
    const candidates = BUILT_IN.includes(permission)
      ? indexFor(permission)(text)
      : all.filter(({ key }) => fits(key, permission));
    return candidates.findLast(({ pattern }) => fits(pattern, text)) ?? ANYTHING;
  };
}
