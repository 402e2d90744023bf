import { join } from 'node:path';
import { distinct } from '../../basics/collections.ts';
import { examplesOf, FILLER } from '../../engine/rules/examples.ts';
import { type Anchors, isPathRule, matches, wildcardsOf } from '../../engine/rules/matches.ts';
import type { Call } from '../../model/call.ts';
import type { Rule } from '../../model/rule.ts';
import { shortPath } from '../../text/path.ts';
import { shellQuote } from '../../text/quote.ts';

// Calls to try on both revisions. A wildcard is filled with a word that no rule names, so that no other rule hides it.

/** Calls that some CLI treats apart from all rules. */
export function standardCalls({ start, home }: Anchors): Call[] {
  const paths = [
    ...['example.txt', '.env', '.git/config', 'example/.env'].map((path) => join(start, path)),
    join(home, 'example.txt'),
  ];
  const commands = ['git push', 'curl example.com', 'touch example', 'rm -rf example', 'git status', 'ls', FILLER];
  return [
    ...commands.map((input): Call => ({ tool: 'shell', input })),
    ...(['read', 'edit', 'write'] as const).flatMap((tool) => paths.map((input) => ({ tool, input }))),
    { tool: 'fetch', input: 'https://example.com/' },
    { tool: 'mcp', input: 'example__example' },
  ];
}

/** A rule on a file or a host also bears on the other ways to reach it, which other rules may leave open. */
function withOtherRoutes(calls: Call[], { start, home }: Anchors): Call[] {
  const word = (path: string): string =>
    shortPath(path, { cwd: start, home }).replace(/(?<=^~\/|^(?!~\/)).+/s, shellQuote);
  const shell = (input: string): Call => ({ tool: 'shell', input });
  const others = calls.flatMap(({ tool, input }): Call[] => {
    if (tool === 'edit') return [{ tool: 'write', input }, shell(`echo > ${word(input)}`)];
    if (tool === 'read') return [shell(`cat ${word(input)}`)];
    return tool === 'fetch' ? [shell(`curl ${shellQuote(input)}`)] : [];
  });
  return [...calls, ...others];
}

/** What it takes to get past a CLI's own list of harmless commands, or its checks on a line's form. */
const RISKY_ENDINGS = [' --output=example', ' -delete', ' /etc/example', ' $EXAMPLE', ' > example.txt', ' $(ls)'];

/** The plainest first. */
export function callsOf(rule: Rule, anchors: Anchors): Call[] {
  const spared = rule.unless?.map((pattern) => ({ ...rule, pattern, unless: undefined })) ?? [];
  const plain = [rule, ...spared].flatMap((each) => examplesOf(each, anchors));
  const odd = plain.flatMap(({ tool, input }): Call[] => {
    if (tool === 'shell')
      return input === plain[0]?.input ? RISKY_ENDINGS.map((end) => ({ tool, input: input + end })) : [];
    if (!isPathRule(rule)) return [];
    return [join(input, 'example.txt'), input.replace(/example(?:\.txt)?$/, '.env')].map((path) => ({
      tool,
      input: path,
    }));
  });
  const fitting = [...standardCalls(anchors), ...odd].filter((call) => matches(rule, call, anchors));
  return withOtherRoutes(distinct(rule.pattern === '' ? [...fitting, ...plain] : [...plain, ...fitting]), anchors);
}

/** Texts that may fit both patterns: `git * --force` and `git push *` give `git push * --force` and `git push --force`. */
function patternsFittingBoth(a: string, b: string): string[] {
  const [x, y] = [a.split('*'), b.split('*')];
  if (x.length < 2 || y.length < 2) return [];
  const longer = (p = '', q = ''): string => (p.length > q.length ? p : q);
  const [start, end] = [longer(x[0], y[0]), longer(x.at(-1), y.at(-1))];
  const [p, q] = [x.slice(1, -1), y.slice(1, -1)];
  return [
    [start, ...p, ...q, end],
    [start, ...q, ...p, end],
  ].flatMap((pieces) => [pieces.join('*'), pieces.join('').replaceAll('  ', ' ')]);
}

/** Calls that both rules match. */
export function sharedCalls(a: Rule, b: Rule, anchors: Anchors): Call[] {
  const ofBoth = isPathRule(a)
    ? [
        [a, b],
        [b, a],
      ].flatMap(([outer = a, inner = b]) =>
        // The folder of one, and in it the path or the name of the other.
        [inner.pattern, inner.pattern.replace(/.*\//, '')]
          .flatMap((rest) =>
            [outer.pattern, outer.pattern.replace(/\/?[^/]*$/, '')].map((folder) => `${folder || '.'}/${rest}`),
          )
          .concat(patternsFittingBoth(outer.pattern, inner.pattern))
          .map((pattern) => ({ ...outer, pattern: pattern.replace(/^\.\//, ''), unless: undefined })),
      )
    : wildcardsOf(a)
        .flatMap((x) => wildcardsOf(b).flatMap((y) => patternsFittingBoth(x, y)))
        .map((pattern) => ({ ...a, pattern }));
  const calls = [a, b, ...ofBoth].flatMap((rule) => examplesOf(rule, anchors));
  return withOtherRoutes(
    distinct(calls).filter((call) => matches(a, call, anchors) && matches(b, call, anchors)),
    anchors,
  );
}
