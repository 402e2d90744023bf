import { groupBy } from '../../../basics/collections.ts';
import type { Effect } from '../../../model/rule.ts';
import { matchesPieces } from '../../../text/wildcard.ts';
import { collapse } from '../match/command-pattern.ts';
import { literalIndex } from '../match/literal-index.ts';
import { type Covered, isPathTool, shapeOf } from './shape.ts';
import type { Survey, Surveyed } from './survey.ts';

/** `/x` means another folder in the user's file. */
const identityOf = ({ text, layer }: Covered): string =>
  layer.scope === 'user' && /^(?:Edit|Read)\(\/(?!\/)/.test(text) ? `user ${text}` : text;

/** Candidates to try for each question, on average. Only rules made to defeat the index come near it. */
const EFFORT = 100;

/** No real command or path that another rule extends is longer. */
const MAX_START = 400;

/** Gives the few rules, all of one tool, that might match a sample. */
function indexOf(rules: Surveyed[], home: string): (sample: string) => Surveyed[] {
  const byStart = groupBy(rules, (rule) => shapeOf(rule, home).start);
  const loose = byStart.get(undefined)?.filter(({ shape }) => shape?.literals) ?? [];
  const byLiteral = literalIndex(loose, ({ shape }) => shape?.literals ?? []);
  const separator = rules[0]?.tool === 'Bash' ? ' ' : '/';
  return (sample) => {
    const found = loose.length > 0 ? byLiteral(sample) : [];
    const text = sample.slice(0, MAX_START) + separator;
    for (let end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, end + 1)) {
      const group = byStart.get(text.slice(0, end));
      if (group) found.push(...group.slice(0, EFFORT));
    }
    return found;
  };
}

/** Gives the rules, of one list, that match every call that a given rule does. It may miss some, but names no other. */
export function coverFinder(all: readonly Surveyed[], home: string): (rule: Covered) => Surveyed[] {
  // A `!` rule takes back part of the rules before it.
  const negated = new Set(all.filter(({ specifier }) => specifier?.[0] === '!').map(({ tool }) => tool));
  const equals = new Map<string, Surveyed[]>();
  const rules = all.filter((rule) => {
    if (negated.has(rule.tool) && isPathTool(rule.tool)) return false;
    const earlier = equals.get(identityOf(rule)) ?? [];
    if (earlier.at(-1)?.layer === rule.layer) return false;
    return equals.set(identityOf(rule), earlier.concat(rule));
  });
  const whole = rules.filter(({ specifier }) => specifier === undefined);
  // A path rule also binds other tools, which a rule on one whole tool does not.
  const wholes = new Map(
    ['Bash', 'WebFetch'].map((name) => [
      name,
      whole.filter(({ tool }) => matchesPieces(tool.split('*'), name)).slice(0, EFFORT),
    ]),
  );
  const indexes = new Map(
    Array.from(
      groupBy(rules, ({ tool }) => tool),
      ([tool, group]) => [tool, indexOf(group, home)],
    ),
  );
  let effort = EFFORT * 1000;

  function wider(rule: Covered): Surveyed[] {
    effort += EFFORT;
    const index = indexes.get(rule.tool);
    if (!index || effort < 0) return [];
    const { samples } = shapeOf(rule, home);
    const candidates = samples[0] ? index(collapse(samples[0])) : [];
    effort -= candidates.length;
    return candidates.filter((cover) => cover !== rule && samples.every(shapeOf(cover, home).matches));
  }

  return (rule) => (equals.get(identityOf(rule)) ?? []).concat(wider(rule), wholes.get(rule.tool) ?? []);
}

/** Gives the deny, or if `lists` has it the ask, that matches every call that a rule does. */
export type Stopper = (rule: Covered, lists: Effect[]) => Surveyed | undefined;

export function stopperOf({ live, snapshot }: Survey): Stopper {
  const finders = new Map<Effect, ReturnType<typeof coverFinder>>();
  return (rule, lists) => {
    for (const list of lists) {
      const find =
        finders.get(list) ??
        coverFinder(
          live.filter((each) => each.list === list),
          snapshot.home,
        );
      finders.set(list, find);
      const found = find(rule)[0];
      if (found) return found;
    }
    return undefined;
  };
}
