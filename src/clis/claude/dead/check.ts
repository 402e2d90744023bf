import { commandPattern, matchesCommand } from '../match/command-pattern.ts';
import { hostOf, hostPattern, matchesHost } from '../match/host-pattern.ts';
import { matchesPath, pathPattern } from '../match/path-pattern.ts';
import { parseRule, testsParameter } from '../rule.ts';
import type { RulePlace, WrittenRule } from './target.ts';

/** `*.[tj]s` gives `x.ts`. */
const nameMatching = (glob: string): string =>
  glob.replace(/\\(.)|\[([^\]])[^\]]*\]|\*+|\?/g, (_, escaped, first) => escaped ?? first ?? 'x');

/** Whether the matcher finds the rule for the plainest call that it names. A spelling that fails this is no remedy. */
export function matchesOwnExample({ text, list, layer }: WrittenRule, { cwd, home }: RulePlace): boolean {
  const parsed = parseRule(text, list);
  const { tool, specifier, malformed } = parsed;
  if (malformed) return false;
  if (specifier === undefined || testsParameter(parsed, list)) return true;
  if (tool === 'Bash') {
    const pattern = commandPattern(specifier);
    return matchesCommand(pattern, pattern.pieces.join('x').trim());
  }
  if (tool === 'WebFetch') {
    const labels = hostPattern(specifier);
    return matchesHost(labels, hostOf(`https://${nameMatching(labels.join('.'))}`) ?? '');
  }
  if (tool !== 'Edit' && tool !== 'Read') return true;
  // `name:value` is an input that the tool lacks, and no file's name.
  if (/^\w+:/.test(specifier)) return false;
  const pattern = pathPattern(specifier, list, { cwd, home, anchor: layer.anchor });
  return matchesPath(pattern, `${pattern.base}${pattern.segments.map(nameMatching).join('/')}/x`);
}
