import { commandPattern, matchesCommand } from '../match/command-pattern.ts';
import { hostPattern, matchesHost } from '../match/host-pattern.ts';
import { matchDepths, pathLiterals, pathPattern } from '../match/path-pattern.ts';
import type { Surveyed } from './survey.ts';

/**
 * One rule covers another if it matches the other's samples: its text, with a character in place of each wildcard
 * that no rule holds. Only a wildcard can match that character, and so it would match anything there.
 */
export interface Shape {
  samples: string[];
  /** The whole words or folders that every sample that it matches starts with, if it says no more than that. */
  start?: string;
  /** Otherwise, text that each such sample holds. A rule with neither covers only its equals. */
  literals?: string[];
  matches(sample: string): boolean;
}

const ANY = '\uffff';
/** Stands for the start folder, so that a cover holds wherever Claude Code starts. */
const START = '/\ufffe';
const STAND_IN = /[\ufffe\uffff]/;

export type Covered = Pick<Surveyed, 'text' | 'list' | 'layer' | 'tool' | 'specifier' | 'shape'>;

/** A wildcard sees one command of a line at a time. */
export const COMPOUND = /[;&|\n]/;

/** The line that a Bash rule spells out in full: `x` for both `x` and `x:*`. */
export function wholeLine({ tool, specifier }: Covered): string | undefined {
  if (tool !== 'Bash' || specifier === undefined) return undefined;
  if (specifier.endsWith(':*')) return specifier.slice(0, -2);
  return commandPattern(specifier).kind === 'exact' ? specifier : undefined;
}

function commandShape(specifier: string): Shape {
  const pattern = commandPattern(specifier);
  const { kind, pieces } = pattern;
  const text = pieces.join(ANY);
  const wide = kind !== 'exact' && !COMPOUND.test(text);
  return {
    samples: kind === 'prefix' ? [`${text} ${ANY}`, text] : [text],
    start: wide && kind === 'prefix' ? text : undefined,
    literals: wide && kind === 'wildcard' ? pieces : undefined,
    matches: (sample) => matchesCommand(pattern, sample) && (kind === 'prefix' || !COMPOUND.test(sample)),
  };
}

/** `?` and `[a-z]` could match a stand-in, and a `*` folder would take `**` for exactly one folder. */
const PICKY = /[?[]|(?:^|\/)(?:\*|\*{3,})\//;

function pathShape(specifier: string, { list, layer }: Covered, home: string): Shape {
  const pattern = pathPattern(specifier, list, {
    cwd: START,
    home,
    anchor: layer.scope === 'user' ? layer.anchor : START,
  });
  const { base, segments, foldersOnly } = pattern;
  const glob = segments.join('/');
  const path = glob.replace(/\\([^/])|\[[^\]/]{0,200}\]|\*+|\?/g, (_, plain) => plain ?? ANY);
  return {
    samples: [`${base}${path}/${foldersOnly ? `${ANY}/` : ''}`],
    start: path === glob ? base + path : undefined,
    literals: path === glob ? undefined : pathLiterals(pattern),
    matches: (sample) =>
      matchDepths(pattern, sample).length > 0 && !(PICKY.test(glob) && STAND_IN.test(sample.slice(base.length))),
  };
}

function hostShape(specifier: string): Shape {
  const labels = hostPattern(specifier);
  const host = labels.join('.').replaceAll('*', ANY);
  return {
    samples: labels[0] === '*' ? [host, `${ANY}.${host}`] : [host],
    start: host.includes(ANY) ? undefined : host,
    literals: host.includes(ANY) ? host.split(ANY) : undefined,
    matches: (sample) => matchesHost(labels, sample),
  };
}

export const isPathTool = (tool: string): boolean => tool === 'Edit' || tool === 'Read';

const SHAPELESS: Shape = { samples: [], matches: () => false };

export function shapeOf(rule: Covered, home: string): Shape {
  const { tool, specifier, shape } = rule;
  if (shape) return shape;
  if (specifier === undefined || STAND_IN.test(specifier)) rule.shape = SHAPELESS;
  else if (tool === 'Bash') rule.shape = commandShape(specifier);
  else if (tool === 'WebFetch') rule.shape = hostShape(specifier);
  else rule.shape = isPathTool(tool) ? pathShape(specifier, rule, home) : SHAPELESS;
  return rule.shape;
}
