import { basename, isAbsolute } from 'node:path';
import { addTo, oncePer } from '../../basics/collections.ts';
import { followLinks } from '../../engine/places.ts';
import { anchorsOf, matches } from '../../engine/rules/matches.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Call, Decision, PartDecision } from '../../model/call.ts';
import type { NativeRule } from '../../model/config.ts';
import { absolute } from '../../text/path.ts';
import { decisionOf, type Judged } from '../common/verdicts.ts';
import { MODEL_ANSWERS } from './config.ts';
import type { CodexConfig } from './read.ts';
import type { CommandRule } from './rules.ts';
import { pathAccessAt } from './sandbox.ts';
import { forcesRemoval, holdsForcedRemoval, plainCommands } from './shell.ts';
import { startsWith } from './starlark/prefix-rule.ts';

const winnerOf = <R extends NativeRule>(rules: R[]): R | undefined =>
  rules.reduce<R | undefined>(
    (best, rule) => (rule.skipped || (best && best.precedence >= rule.precedence) ? best : rule),
    undefined,
  );

/** What becomes of a prompt. `kind` is its switch under `approval_policy.granular`. */
function prompt({ sandbox, toml }: CodexConfig, reason: string, kind?: string, rule?: NativeRule): Judged {
  if (sandbox.approval === 'never' || (kind && toml.setting('approval_policy', 'granular', kind)?.value === false)) {
    return { verdict: 'deny', reason: `${reason}, and approval_policy refuses what would prompt`, rule };
  }
  return sandbox.reviewed
    ? { verdict: 'classifier', reason: `${reason}, and ${MODEL_ANSWERS}`, rule }
    : { verdict: 'ask', reason, rule };
}

/** The rules that are in force, by their first word or their first two. */
const indexOf = oncePer((config: CodexConfig) => {
  const index = new Map<string, CommandRule[]>();
  for (const rule of config.starlark.commands.filter(({ skipped }) => !skipped)) {
    const [programs = [], [second, ...others] = []] = rule.pattern;
    for (const program of programs)
      addTo(index, second === undefined || others.length > 0 ? program : `${program}\0${second}`, rule);
  }
  return index;
});

/** A program's absolute path counts as its name, unless a rule names that path. */
function ruleFor(config: CodexConfig, words: string[]): CommandRule | undefined {
  const index = indexOf(config);
  const [program = '', ...args] = words;
  const candidates = [...(index.get(`${program}\0${args[0]}`) ?? []), ...(index.get(program) ?? [])];
  const rule = winnerOf(candidates.filter(({ pattern }) => startsWith(words, pattern)));
  const name = basename(program);
  if (rule || !isAbsolute(program) || name === program) return rule;
  return config.starlark.paths.get(name)?.includes(program) === false ? undefined : ruleFor(config, [name, ...args]);
}

function command(
  config: CodexConfig,
  words: string[],
  isDangerous: () => boolean,
  unmatched: string,
  where: string,
): Judged {
  const rule = ruleFor(config, words);
  if (rule?.effect === 'deny') return { verdict: 'deny', reason: 'a rule forbids it', rule };
  if (rule?.effect === 'ask') return prompt(config, 'a rule prompts for it', 'rules', rule);
  if (rule) return { verdict: 'allow', reason: 'a rule allows it', rule };
  if (isDangerous()) return prompt(config, 'Codex finds a forced rm dangerous', 'sandbox_approval');
  if (config.sandbox.approval === 'untrusted')
    return prompt(config, `${unmatched}, and the folder is marked as untrusted`);
  return { verdict: 'allow', reason: `${unmatched}, so it runs ${where}` };
}

const UNSPLIT =
  'Codex does not split a line with a redirect, variable, glob, comment or compound command, and no rule names the whole line';

function shell(config: CodexConfig, input: string): PartDecision[] {
  const { sandbox, place } = config;
  const line = parseCommandLine(input);
  const where = sandbox.kind === 'danger-full-access' ? 'with no sandbox' : `in the ${sandbox.kind} sandbox`;
  const judgeWhole = (): Judged =>
    command(config, [place.env.SHELL ?? '/bin/bash', '-lc', input], () => holdsForcedRemoval(line), UNSPLIT, where);
  const parts = plainCommands(input, line)?.map(({ text, words }) => ({
    text,
    ...command(config, words, () => forcesRemoval(words), 'no rule names it', where),
  })) ?? [{ text: input, ...judgeWhole() }];
  // An allow lifts the sandbox only for a line that is allowed whole, and never beside a denied path.
  const isLifted =
    parts.every(({ rule }) => rule?.effect === 'allow') && !sandbox.paths.some(({ access }) => access === 'deny');
  if (isLifted) return parts.map((part) => ({ ...part, reason: 'a rule allows it, so it runs outside the sandbox' }));
  return sandbox.kind === 'danger-full-access'
    ? parts
    : parts.map((part) => ({ ...part, sandboxed: part.verdict === 'allow' }));
}

function file(config: CodexConfig, { tool, input }: Call): Judged {
  const { sandbox, place } = config;
  const path = absolute(input, place.cwd, place.home);
  const entries = [path, followLinks(path, place.disk)].map((name) => pathAccessAt(sandbox, name));
  const denied = entries.find((entry) => entry?.access === 'deny');
  if (denied) return { verdict: 'deny', reason: 'the sandbox hides it', rule: denied.rule };
  if (tool === 'read')
    return { verdict: 'allow', reason: 'Codex reads with commands, and the sandbox does not hide it' };
  if (sandbox.approval === 'untrusted') return prompt(config, 'the folder is marked as untrusted');
  if (sandbox.kind === 'danger-full-access') return { verdict: 'allow', reason: 'the sandbox is off' };
  const closed = entries.findIndex((entry) => entry?.access !== 'write');
  if (closed < 0) return { verdict: 'allow', reason: 'the sandbox can write there' };
  return prompt(config, 'it is read-only in the sandbox', 'sandbox_approval', entries[closed]?.rule);
}

function fetch(config: CodexConfig, call: Call): Judged {
  if (!config.sandbox.network)
    return prompt(
      config,
      'Codex fetches with commands, and one must ask to leave the sandbox for the network',
      'sandbox_approval',
    );
  const rule = winnerOf(
    config.hosts.filter(({ meaning }) => meaning.some((meant) => matches(meant, call, anchorsOf(config.place)))),
  );
  if (!rule || config.sandbox.kind === 'danger-full-access')
    return { verdict: 'allow', reason: 'commands can reach the network' };
  return rule.effect === 'ask'
    ? prompt(config, 'a rule prompts for it', 'rules', rule)
    : { verdict: rule.effect, reason: 'a rule names the host', rule };
}

function mcp(config: CodexConfig, input: string): Judged {
  const { sandbox, toml } = config;
  const [, server = '', tool = ''] = /^(.*?)(?:__(.*))?$/s.exec(input) ?? [];
  if (toml.setting('mcp_servers', server, 'enabled')?.value === false)
    return { verdict: 'deny', reason: 'its server is switched off' };
  const hasOwnMode = toml.setting('mcp_servers', server, 'tools', tool, 'approval_mode') !== undefined;
  const names = (rule: CodexConfig['mcp'][number]): boolean =>
    rule.spares ? !rule.spares.includes(tool) : rule.tool === undefined ? !hasOwnMode : rule.tool === tool;
  const rule = winnerOf(config.mcp.filter((rule) => rule.server === server && names(rule)));
  if (rule?.effect === 'deny') return { verdict: 'deny', reason: 'the tool is left out', rule };
  if (rule?.effect === 'allow') return { verdict: 'allow', reason: 'it is approved', rule };
  if (sandbox.kind === 'danger-full-access' && sandbox.approval === 'never')
    return { verdict: 'allow', reason: 'with full access and no prompts, Codex approves every tool' };
  if (rule) return prompt(config, 'its approval mode is prompt', undefined, rule);
  return {
    verdict: 'allow',
    reason:
      'no setting names it: it runs unprompted if its server calls it read-only or harmless, and prompts otherwise',
  };
}

export function decide(config: CodexConfig, call: Call): Decision {
  const { tool, input } = call;
  if (tool === 'shell') return decisionOf(shell(config, input));
  const judged = tool === 'mcp' ? mcp(config, input) : tool === 'fetch' ? fetch(config, call) : file(config, call);
  return decisionOf([{ text: input, ...judged }]);
}
