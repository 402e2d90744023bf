import type { Effect } from '../../../policy/rule.ts';
import { collapse, commandPattern, matchesCommand } from '../match/command-pattern.ts';
import { hostPattern, matchesHost } from '../match/host-pattern.ts';
import { literalIndex } from '../match/literal-index.ts';
import { matchDepths, pathLiterals, pathPattern } from '../match/path-pattern.ts';
import { matchesPieces } from '../match/wildcard.ts';
import { canonical } from '../rule.ts';
import type { Survey, Surveyed } from './survey.ts';

/*
 * One rule covers another if it matches the other's samples: its text, with a character in place of each wildcard
 * that no rule holds. Only a wildcard can match that character, and so it would match anything there.
 */
const ANY = '\uffff';
/** Stands for the start folder, so that a cover holds wherever Claude Code starts. */
const START = '\ufffe';

export type Covered = Pick<Surveyed, 'text' | 'list' | 'layer' | 'tool' | 'specifier'>;

interface Shape {
  samples: string[];
  /** Absent for a rule that covers only its equals. */
  wide?: { literals: string[]; matches(sample: string): boolean };
}

/** A wildcard sees one command of a line at a time. */
export const COMPOUND = /[;&|\n]/;

/** The line that a Bash rule spells out in full: `x` for both `x` and `x:*`. */
export function wholeLine({ tool, specifier }: Covered): string | undefined {
  if (tool !== 'Bash' || specifier === undefined) return undefined;
  return specifier.endsWith(':*') || commandPattern(specifier).kind === 'exact'
    ? specifier.replace(/:\*$/, '')
    : undefined;
}

function commandShape(specifier: string): Shape {
  const pattern = commandPattern(specifier);
  const { kind, pieces } = pattern;
  const text = pieces.join(ANY);
  const samples = kind === 'prefix' ? [`${text} ${ANY}`, text] : [text];
  if (kind === 'exact' || COMPOUND.test(text)) return { samples };
  const matches = (sample: string): boolean =>
    matchesCommand(pattern, sample) && (kind === 'prefix' || !COMPOUND.test(sample));
  return { samples, wide: { literals: pieces, matches } };
}

function pathShape(specifier: string, { list, layer }: Covered, home: string): Shape {
  const cwd = `/${START}`;
  const pattern = pathPattern(specifier, list, { cwd, home, anchor: layer.scope === 'user' ? layer.anchor : cwd });
  const { base, segments, foldersOnly } = pattern;
  const names = segments.map((glob) => glob.replace(/\\(.)|\[[^\]]{0,200}\]|\*+|\?/g, (_, plain) => plain ?? ANY));
  const samples = [`${base}${[...names, ...(foldersOnly ? [ANY] : [])].join('/')}/`];
  // `?` and `[a-z]` could match the stand-in, and a `*` folder would take `**` for exactly one folder.
  const picky = segments.some(
    (glob, at) => /[?[]/.test(glob) || (at < segments.length - 1 && /^\*$|^\*{3,}$/.test(glob)),
  );
  const matches = (sample: string): boolean =>
    !(picky && (sample.includes(ANY) || (base === '/' && sample.includes(START)))) &&
    matchDepths(pattern, sample).length > 0;
  return { samples, wide: { literals: pathLiterals(pattern), matches } };
}

function hostShape(specifier: string): Shape {
  const labels = hostPattern(specifier);
  const host = labels.join('.').replaceAll('*', ANY);
  return {
    samples: labels[0] === '*' ? [host, `${ANY}.${host}`] : [host],
    wide: { literals: host.split(ANY), matches: (sample) => matchesHost(labels, sample) },
  };
}

const isPathTool = (tool: string): boolean => tool === 'Edit' || tool === 'Read';

function shapeOf(rule: Covered, home: string): Shape {
  const { tool, specifier } = rule;
  if (specifier === undefined || specifier.includes(ANY) || specifier.includes(START)) return { samples: [] };
  if (tool === 'Bash') return commandShape(specifier);
  if (tool === 'WebFetch') return hostShape(specifier);
  return isPathTool(tool) ? pathShape(specifier, rule, home) : { samples: [] };
}

/** `/x` means another folder in the user's file. */
const identityOf = ({ text, layer, tool, specifier }: Covered): string =>
  isPathTool(tool) && layer.scope === 'user' && /^\/(?!\/)/.test(specifier ?? '') ? `user ${text}` : canonical(text);

/** Candidates to try for each question, on average. Only rules made to defeat the index come near it. */
const EFFORT = 100;

/** Gives the rules, of one list, that match every call that a given rule does. It may miss some, but names no other. */
export function coverFinder(rules: readonly Surveyed[], home: string): (rule: Covered) => Surveyed[] {
  // A `!` rule takes back part of the rules before it.
  const negated = new Set(rules.filter(({ specifier }) => specifier?.startsWith('!')).map(({ tool }) => tool));
  const equals = new Map<string, Surveyed[]>();
  const wide = new Map<string, { rule: Surveyed; literals: string[]; matches(sample: string): boolean }[]>();
  const whole: Surveyed[] = [];
  const add = <T>(groups: Map<string, T[]>, key: string, item: T): unknown =>
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  for (const rule of rules) {
    if (isPathTool(rule.tool) && negated.has(rule.tool)) continue;
    const identity = identityOf(rule);
    if (equals.get(identity)?.some(({ text, layer }) => text === rule.text && layer === rule.layer)) continue;
    add(equals, identity, rule);
    if (rule.specifier === undefined && /^(?:Bash|WebFetch)$|^[A-Z]?\w*\*$/.test(rule.tool)) whole.push(rule);
    const shape = shapeOf(rule, home).wide;
    if (shape) add(wide, rule.tool, { rule, ...shape });
  }
  const indexes = new Map([...wide].map(([tool, all]) => [tool, literalIndex(all, ({ literals }) => literals)]));
  let effort = EFFORT * 1000;

  return (rule) => {
    const found = new Set(equals.get(identityOf(rule)));
    // A path rule also binds other tools, which a rule on one whole tool does not.
    if (rule.tool === 'Bash' || rule.tool === 'WebFetch') {
      for (const each of whole.slice(0, EFFORT)) if (matchesPieces(each.tool.split('*'), rule.tool)) found.add(each);
    }
    effort += EFFORT;
    const index = effort > 0 ? indexes.get(rule.tool) : undefined;
    const { samples } = index ? shapeOf(rule, home) : { samples: [] };
    const candidates = index && samples[0] ? index(collapse(samples[0])) : [];
    effort -= candidates.length;
    for (const { rule: cover, matches } of candidates) if (samples.every(matches)) found.add(cover);
    return [...found];
  };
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
      const [found] = find(rule);
      if (found) return found;
    }
    return undefined;
  };
}
