import { groupBy, oncePer } from '../../basics/collections.ts';
import { followLinks, leadsTo } from '../../engine/places.ts';
import type { Call, Decision, PartDecision } from '../../model/call.ts';
import { absolute, shortPath, within } from '../../text/path.ts';
import { decisionOf, type Judged, strictest } from '../common/verdicts.ts';
import { type Needs, needsOf } from './match/shell.ts';
import { matchesUrl, parseUrlPattern } from './match/urls.ts';
import type { CopilotConfig } from './read.ts';

/** By kind and target, as in `command npm test`. All the URL rules are under `url`. */
const rulesOf = oncePer(({ rules }: CopilotConfig) =>
  groupBy(
    rules.filter(({ skipped }) => !skipped),
    ({ kind, target }) => (kind === 'url' ? kind : `${kind} ${target}`),
  ),
);

const workingFolders = oncePer(({ place: { cwd, env, disk }, settings }: CopilotConfig) =>
  [
    cwd,
    env.TMPDIR ?? env.TEMP ?? '/tmp',
    ...settings.flatMap(({ kind, value, skipped }) => (kind === 'folder' && !skipped ? value : [])),
  ].map((folder) => followLinks(folder, disk)),
);

/** `keys` are the approvals that would do, the narrowest first. */
function approval(config: CopilotConfig, what: string, ...keys: string[]): Judged {
  const [rule] = keys.flatMap((key) => rulesOf(config).get(key) ?? []);
  if (rule) return { verdict: 'allow', reason: 'you approved it for this repository', rule };
  const { name } = config.mode;
  return name === 'allow-all-tools' || (name === 'allow-write' && keys[0] === 'write ')
    ? { verdict: 'allow', reason: `the mode is ${name}` }
    : { verdict: 'ask', reason: `${what} is not approved` };
}

function outside(config: CopilotConfig, paths: string[]): Judged[] {
  const { place } = config;
  const isOutside = (path: string): boolean => {
    const real = leadsTo(path, place);
    return !workingFolders(config).some((folder) => within(folder, real) !== undefined);
  };
  const path = paths.find(isOutside);
  return path ? [{ verdict: 'ask', reason: `${shortPath(path, place)} is outside the working folders` }] : [];
}

function ofUrl(config: CopilotConfig, text: string, inShell: boolean): Judged {
  const url = /^\w+:\/\//.test(text) ? text : `https://${text}`;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // With -p, a project's deniedUrls do not stop curl.
  const rules = (rulesOf(config).get('url') ?? []).filter(
    ({ scope, target }) => parsed && (!inShell || scope === 'user') && matchesUrl(parseUrlPattern(target), parsed),
  );
  const rule = rules.find(({ effect }) => effect === 'deny') ?? rules[0];
  if (rule)
    return { verdict: rule.effect, reason: `${rule.effect === 'deny' ? 'deniedUrls' : 'allowedUrls'} has it`, rule };
  return { verdict: 'ask', reason: `${parsed?.origin ?? text} is not in allowedUrls` };
}

function ofCommand(
  config: CopilotConfig,
  { identifier, paths, afterUnknownCd, urls, writes, refused }: Needs,
): Judged[] {
  if (refused)
    return [{ verdict: 'deny', reason: 'Copilot refuses backticks, and expansions that could build a command' }];
  const names = identifier ? [identifier, `${identifier}:*`, `${identifier.split(' ')[0]}:*`] : [];
  return [
    identifier
      ? approval(config, identifier, ...names.map((name) => `command ${name}`))
      : { verdict: 'allow', reason: 'Copilot takes it to only read' },
    ...(writes ? [approval(config, 'a redirect writes, and writing', 'write ')] : []),
    ...outside(config, paths),
    ...(afterUnknownCd ? [{ verdict: 'ask' as const, reason: 'Copilot cannot tell which folder it runs in' }] : []),
    ...urls.map((url) => ofUrl(config, url, true)),
  ];
}

function judgementsOf(config: CopilotConfig, { tool, input }: Call): [text: string, Judged[]][] {
  const { place } = config;
  if (tool === 'shell') {
    const commands = needsOf(input, place);
    if (commands.length === 0)
      return [[input, [approval(config, 'a line with no command', `command ${input}`, `command ${input}:*`)]]];
    return commands.map((needs) => [needs.text, ofCommand(config, needs)]);
  }
  if (tool === 'fetch') return [[input, [ofUrl(config, input, false)]]];
  if (tool === 'mcp') return [[input, [approval(config, 'the tool', `mcp ${input}`, `mcp ${input.split('__')[0]}`)]]];
  const own: Judged =
    tool === 'read' ? { verdict: 'allow', reason: 'it is in a working folder' } : approval(config, 'writing', 'write ');
  return [[input, [own, ...outside(config, [absolute(input, place.cwd, place.home)])]]];
}

export function decide(config: CopilotConfig, call: Call): Decision {
  const { name } = config.mode;
  const parts = judgementsOf(config, call).map(([text, judgements]): PartDecision => {
    const judgement = strictest(judgements) as Judged;
    if (judgement.verdict !== 'ask') return { text, ...judgement };
    if (name === 'allow-all') return { text, verdict: 'allow', reason: 'the mode is allow-all' };
    return { text, ...judgement, verdict: name === 'assisted' ? 'classifier' : 'ask' };
  });
  return decisionOf(parts);
}
