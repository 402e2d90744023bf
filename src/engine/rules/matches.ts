import { oncePer } from '../../basics/collections.ts';
import type { Call } from '../../model/call.ts';
import type { Place } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { globMatches, namesOf } from '../../text/glob.ts';
import { matchesWildcard } from '../../text/wildcard.ts';

/** The absolute folders that path rules start at. A rule at the root applies in each of `roots`. */
export interface Anchors {
  roots: readonly string[];
  start: string;
  home: string;
}

export const anchorsOf = ({ cwd, home, checkout = cwd }: Pick<Place, 'cwd' | 'home' | 'checkout'>): Anchors => ({
  roots: [checkout],
  start: cwd,
  home,
});

export function foldersOf({ anchor = 'root' }: Rule, { roots, start, home }: Anchors): readonly string[] {
  return anchor === 'root' ? roots : [{ start, home, disk: '/' }[anchor]];
}

export const isPathRule = ({ tool }: Rule): boolean => tool === 'edit' || tool === 'read';

/** A shell, fetch or MCP rule as patterns in which `*` is any text: `git *` is `git *` and `git`. */
export function wildcardsOf({ tool, pattern }: Rule): string[] {
  if (pattern === '') return ['*'];
  if (tool === 'shell') return pattern.endsWith(' *') ? [pattern, pattern.slice(0, -2)] : [pattern];
  if (tool === 'mcp') return pattern.includes('__') ? [pattern] : [`${pattern}__*`];
  return [pattern.toLowerCase().replace(/\.$/, '')];
}

/** Empty for text that is neither a URL nor a host, which only a rule for every host matches. */
export function hostOf(text: string): string {
  const url = /^\w+:\/\/|^https?:/i.test(text.trim()) ? text : `https://${text}`;
  return URL.canParse(url) ? new URL(url).hostname.toLowerCase().replace(/\.$/, '') : '';
}

/** The first stretch of a glob that is only text, in lower case. A path that lacks it cannot match. */
const plainStartOf = oncePer(
  ({ pattern }: Rule): string => /^[*?/]*([^*?[\\/]*)/.exec(pattern)?.[1]?.toLowerCase() ?? '',
);

function pathTest(path: string, anchors: Anchors): (rule: Rule) => boolean {
  const inside = new Map<string, string[][]>();
  const lowerPath = path.toLowerCase();
  return (rule) => {
    if (!lowerPath.includes(plainStartOf(rule))) return false;
    // The disks of macOS and Windows ignore case, so `.ENV` must not get past a deny.
    const fold = (text: string): string => (rule.effect === 'allow' ? text : text.toLowerCase());
    const key = `${rule.anchor} ${rule.effect}`;
    const rests =
      inside.get(key) ??
      foldersOf(rule, anchors).flatMap((folder) => {
        const [top, names] = [namesOf(fold(folder)), namesOf(fold(path))];
        return top.every((name, index) => name === names[index]) ? [names.slice(top.length)] : [];
      });
    inside.set(key, rests);
    return rests.some(
      (rest) => globMatches(fold(rule.pattern), rest) && !rule.unless?.some((glob) => globMatches(fold(glob), rest)),
    );
  };
}

/**
 * Prepares a call for trying many rules on it. `input` is one simple command with single spaces, an absolute path with
 * no `..`, a URL or host, or `server__tool`. No call matches an `action` or `native` rule.
 */
export function matcherFor({ tool, input }: Call, anchors: Anchors): (rule: Rule) => boolean {
  const ruleTool = tool === 'write' ? 'edit' : tool;
  const text = tool === 'fetch' ? hostOf(input) : input;
  const fits =
    ruleTool === 'edit' || ruleTool === 'read'
      ? pathTest(input, anchors)
      : (rule: Rule): boolean => wildcardsOf(rule).some((wildcard) => matchesWildcard(wildcard, text));
  return (rule) => rule.tool === ruleTool && (rule.pattern === '' || fits(rule));
}

export const matches = (rule: Rule, call: Call, anchors: Anchors): boolean => matcherFor(call, anchors)(rule);
