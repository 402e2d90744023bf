import { basename, dirname } from 'node:path';
import { checkoutFinder } from '../engine/judge/checkouts.ts';
import { type Judging, judgeFor } from '../engine/judge/index.ts';
import { quoted, strictest } from '../engine/judge/wording.ts';
import type { Call, Decision, HookAnswer } from '../model/call.ts';
import type { Config } from '../model/config.ts';
import type { Access, Objection, ToolUse, World } from '../model/hook.ts';
import type { Place } from '../model/place.ts';
import type { Mode } from '../model/policy.ts';
import { absolute } from '../text/path.ts';
import type { WrittenCli } from './cli.ts';
import type { Dialect } from './common/hook-dialect.ts';
import { NO_ASKS } from './common/hook-files.ts';
import { DIALECTS, dialectOf } from './hook-dialects.ts';

/** A CLI's own matcher, which the hook needs only for an ask. */
export type NativeRules<C extends Config = Config> = Pick<WrittenCli<C>, 'read' | 'decide'>;

/** Gives what the CLI's own rules make of a call, for a start in a place. */
export type NativeJudge = (place: Place, mode: Mode | undefined) => (call: Call) => Decision | undefined;

export const nativeJudge =
  (load: () => NativeRules): NativeJudge =>
  (place, mode) => {
    const { read, decide } = load();
    const config = read?.(place, { mode });
    return (call) => config && decide?.(config, call);
  };

const SWITCHES = Object.fromEntries(Object.entries(DIALECTS).map(([cli, { switches }]) => [cli, switches]));

function startPlace(start: string, { home, env, platform, uid, disk }: World): Place {
  const cwd = disk.realpath(start) ?? start;
  const [{ top: checkout = undefined, commonDir = '' } = {}] = checkoutFinder({ disk, uid })(cwd);
  const root = basename(commonDir) === '.git' ? dirname(commonDir) : checkout;
  return { cwd, home, env, platform, uid, disk, checkout, root, tracked: new Set() };
}

const callsOf = ({ accesses, cwd }: ToolUse, home: string): Call[] =>
  accesses.flatMap((access) => {
    if (access.tool === 'search') return [];
    const isPath = access.tool === 'read' || access.tool === 'edit' || access.tool === 'write';
    return { tool: access.tool, input: isPath ? absolute(access.input, cwd, home) : access.input };
  });

/** A prompt that only the mode gives is gone in another mode, which the hook may not be told of. */
const asksByRule = (decision: Decision | undefined): boolean =>
  decision?.verdict === 'ask' &&
  decision.parts.some(({ verdict, rule }) => verdict === 'ask' && rule?.effect === 'ask');

function refusal(
  { reason, rule, plain = [] }: Objection,
  { title }: Dialect,
  prompts: (call: Call) => boolean,
): HookAnswer {
  const spelling = plain.find(prompts);
  const instead = !spelling
    ? 'Ask the user to do it.'
    : spelling.tool === 'shell'
      ? `Run ${quoted(spelling.input)} on its own, with no redirect or wrapper, and it will prompt.`
      : `Use the ${spelling.tool} tool on ${quoted(spelling.input)}, and it will prompt.`;
  return {
    effect: 'deny',
    rule,
    reason: `${reason} It needs approval, and ${title} would not prompt for it. ${instead}`,
  };
}

/** Gives the hook's last word on each call from these folders. Undefined leaves it to the CLI. */
export function answererFor(
  cli: string,
  session: Omit<ToolUse, 'accesses'>,
  world: World,
  native: NativeJudge,
): (accesses: Access[]) => HookAnswer | undefined {
  const dialect = dialectOf(cli);
  const mode = dialect.modes?.[session.mode ?? ''];
  const looseAllows = dialect.looseAllows && mode !== 'bypassPermissions';
  const how: Judging = { switches: SWITCHES, grantsScripts: dialect.grantsScripts, looseAllows };
  const judge = judgeFor(session, world, how);
  let decide: ReturnType<NativeJudge> | undefined;
  const decision = (call: Call): Decision | undefined => {
    decide ??= native(startPlace(session.start, world), mode);
    return decide(call);
  };
  const prompts = (call: Call): boolean => asksByRule(decision(call));

  return (accesses) => {
    const objection = strictest(accesses.flatMap(judge));
    if (!objection) return undefined;
    const answer = { effect: objection.effect, reason: objection.reason, rule: objection.rule };
    if (answer.effect === 'deny') return answer;

    const use = { ...session, accesses };
    const noAsk = world.env[NO_ASKS]
      ? 'In this run it cannot be approved.'
      : dialect.objectsToAsk?.(use, startPlace(use.start, world));
    if (noAsk) return { ...answer, effect: 'deny', reason: `${answer.reason} ${noAsk}` };
    if (dialect.asking === 'prompts') return answer;

    const calls = callsOf(use, world.home);
    if (dialect.asking === 'cannot') return calls.some(prompts) ? undefined : refusal(objection, dialect, prompts);
    const mayHaveAsked = mode !== undefined && mode !== 'bypassPermissions';
    return mayHaveAsked && calls.some((call) => decision(call)?.verdict === 'ask') ? undefined : answer;
  };
}
