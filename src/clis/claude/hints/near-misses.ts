import { dirname, relative, resolve } from 'node:path';
import { oncePer } from '../../../basics/collections.ts';
import { parseCommandLine, type SimpleCommand } from '../../../engine/shell/parse.ts';
import type { Call } from '../../../model/call.ts';
import type { Effect } from '../../../model/rule.ts';
import type { LayerRule } from '../layers.ts';
import { peelWrappers } from '../match/bash/wrappers.ts';
import { expandHome, type MatchContext } from '../match/context.ts';
import { hostOf } from '../match/host-pattern.ts';
import { matchesPath, pathPattern } from '../match/path-pattern.ts';
import { ruleSet } from '../match/rule-set.ts';
import { formatRule, parseRule } from '../rule.ts';

export interface NearMiss {
  rule: LayerRule;
  /** Completes "it does not match, as ...". */
  why: string;
}

/** Texts that differ from the command in one way, each with how a rule for it would fall short. */
function neighbours({ words, assignments }: SimpleCommand, { place }: MatchContext): [string, string][] {
  const typed = words.map(({ text }) => text);
  const [program = '', ...args] = typed;
  const line = (...parts: string[]): string => parts.join(' ');
  const peeled = peelWrappers(words).at(-1);
  const subcommand =
    program === 'git' ? args.findIndex((arg, i) => arg[0] !== '-' && !/^-[cC]$/.test(args[i - 1] ?? '')) : 0;
  const script = /^(?:ba|z)?sh$/.test(program) ? words.slice(args[0] === '-c' ? 2 : 1).map(({ value }) => value) : [];
  const candidates: [unknown, string, string][] = [
    [program.startsWith('./'), line(program.slice(2), ...args), 'your rule has no `./`'],
    [true, line(`./${program}`, ...args), 'your rule starts with `./`, and the command does not'],
    [program.startsWith('/'), line(relative(place.cwd, program), ...args), 'your rule has a relative path'],
    [
      program.includes('/'),
      line(program.slice(program.lastIndexOf('/') + 1), ...args),
      `your rule has no \`${dirname(program)}/\``,
    ],
    [script.length > 0, line(...script), `rules do not look inside \`${program}\``],
    [peeled, line(...(peeled?.words ?? []).map(({ text }) => text)), `it does not look past \`${peeled?.wrapper}\``],
    [
      assignments.length > 0,
      line(...typed),
      `it does not look past \`${assignments.map(({ name }) => `${name}=`).join(' ')}\``,
    ],
    [
      subcommand > 0,
      line(program, ...args.slice(subcommand)),
      `\`${line(...args.slice(0, subcommand))}\` comes before the subcommand`,
    ],
    [true, line(...typed), 'an exact rule needs the same spacing'],
    [true, line(...words.map(({ value }) => value)), 'quotes on arguments count'],
    [true, line(...typed).toLowerCase(), 'letter case counts'],
    ...[4, 3, 2, 1].map((count): [boolean, string, string] => [
      count < typed.length,
      line(...typed.slice(0, count)),
      'your rule is exact, and the command goes on (a final ` *` would cover the rest)',
    ]),
  ];
  return candidates.flatMap(([applies, text, why]) => (applies ? [[text, why] as [string, string]] : []));
}

function forCommand(text: string, list: Effect, context: MatchContext): NearMiss | undefined {
  const command = parseCommandLine(text).commands.at(-1);
  if (!command) return undefined;
  const matching = new Set(context.rules.command(list, text));
  for (const [neighbour, why] of neighbours(command, context)) {
    const rule = context.rules.command(list, neighbour).find((found) => !matching.has(found));
    if (rule) return { rule, why };
  }
  return undefined;
}

function forPath(
  { tool, input }: Call,
  rules: LayerRule[],
  { place }: MatchContext,
  root = place.cwd,
): NearMiss | undefined {
  const path = resolve(place.cwd, expandHome(input, place.home));
  for (const rule of rules) {
    const { tool: named, specifier, malformed } = parseRule(rule.text, rule.list);
    if (named === 'Edit' && specifier === undefined && tool === 'write')
      return { rule, why: '`Edit` alone does not cover Write' };
    if (malformed || specifier === undefined || !(tool === 'read' ? ['Read'] : ['Edit', 'Write']).includes(named))
      continue;
    const here = { ...place, anchor: rule.layer.anchor };
    const fits = (text: string, bases = here, list = rule.list): boolean =>
      matchesPath(pathPattern(text, list, bases), path);
    if (specifier[0] === '!') continue;
    if (fits(specifier)) {
      if (named === 'Write') return { rule, why: 'Write(path) rules do nothing: Edit(path) covers writes' };
    } else if (fits(specifier, here, 'deny'))
      return { rule, why: 'in an allow, that folder must be at the top (`**/` reaches deeper)' };
    else if (specifier[0] === '/' && fits(`/${specifier}`)) return { rule, why: 'an absolute path needs two slashes' };
    else if (fits(specifier, { ...here, cwd: root, anchor: root }))
      return { rule, why: 'it starts at the start folder, not at the repository root' };
  }
  return undefined;
}

function forUrl(url: string, list: Effect, { rules }: MatchContext): NearMiss | undefined {
  const host = hostOf(url) ?? '';
  const labels = host.split('.');
  const [parent] = labels.slice(1, 8).flatMap((_, index) => rules.host(list, labels.slice(index + 1).join('.')));
  if (parent) return { rule: parent, why: 'a domain does not cover its subdomains' };
  const [child] = rules.host(list, `www.${host}`);
  return child && { rule: child, why: 'it names a subdomain, not the domain itself' };
}

const mendedIn = oncePer((rules: LayerRule[]) =>
  rules
    .filter(({ text, list }) => parseRule(text, list).malformed)
    .flatMap((rule) => {
      const { tool, specifier, malformed } = parseRule(rule.text, rule.list);
      if (specifier === undefined) return [];
      const content = malformed === 'no-domain' ? `domain:${hostOf(specifier) ?? specifier}` : specifier;
      return [{ ...rule, text: formatRule(tool.charAt(0).toUpperCase() + tool.slice(1), content), original: rule }];
    }),
);

/** A rule that Claude Code skips, and that would match if it were well formed. */
function forMalformed({ tool, input }: Call, rules: LayerRule[], context: MatchContext): NearMiss | undefined {
  const mended = mendedIn(rules);
  const list = rules[0]?.list ?? 'allow';
  const set = ruleSet(mended, context.place);
  const [found] =
    tool === 'fetch' ? set.host(list, hostOf(input) ?? '') : tool === 'shell' ? set.command(list, input) : [];
  const rule = mended.find((candidate) => candidate === found);
  return rule && { rule: rule.original, why: `Claude Code skips that spelling (${rule.text} works)` };
}

/** The rule of one list that comes closest to matching a call, or one command of a line. `rules` are that list's. */
export function nearMiss(call: Call, rules: LayerRule[], context: MatchContext, root?: string): NearMiss | undefined {
  const list = rules[0]?.list;
  if (!list || call.tool === 'mcp') return undefined;
  if (call.tool !== 'shell' && call.tool !== 'fetch') return forPath(call, rules, context, root);
  const miss = call.tool === 'shell' ? forCommand(call.input, list, context) : forUrl(call.input, list, context);
  return miss ?? forMalformed(call, rules, context);
}
