import type { Call } from '../../model/call.ts';
import { shortPath } from '../../text/path.ts';
import { sentence } from '../../text/quote.ts';
import { ownershipOf } from '../ownership.ts';
import { trusting } from '../trusting.ts';
import { type Advice, adviceOn, type Planner } from './advice.ts';
import { isStricter, type Ruling, type Session, sessionOf } from './verdict.ts';

export interface Explanation extends Ruling, Advice {
  cli: string;
  mode: string;
  /** Where the mode came from, as a phrase. */
  modeSource: string;
}

async function ifTrusted({ cli, snapshot, config, mode }: Session, call: Call, ruling: Ruling): Promise<string[]> {
  if (![...config.rules, ...config.settings].some(({ skipped }) => skipped?.cause === 'untrusted')) return [];
  const { verdict, parts } = (await sessionOf(trusting(cli), snapshot, mode)).rule(call);
  if (verdict === ruling.verdict) return [];
  const { rule, file, line } = parts.find((part) => part.verdict === verdict && part.line) ?? {};
  const cited = file ? `${rule} (${shortPath(file, snapshot)}:${line})` : 'them';
  return [
    `This folder is not trusted, so ${cli.title} skips some of its settings. With ${cited}, the verdict would be ${verdict}. Pass --trusted to assume trust.`,
  ];
}

const invalidFiles = ({ config, snapshot }: Session): string[] =>
  config.files.flatMap(({ file, skipped }) =>
    skipped?.cause === 'invalid'
      ? sentence(`nothing in ${shortPath(file, snapshot)} counts, because ${skipped.why}`)
      : [],
  );

function stalledHook({ cli, snapshot, askHook }: Session, call: Call, { hook, verdict }: Ruling): string[] {
  const answer = hook ? undefined : askHook(call);
  const [obstacle] = answer && isStricter(answer.effect, verdict) ? cli.hook.obstacles(snapshot) : [];
  return obstacle
    ? [`Our hook would ${answer?.effect} here, but it does not run. ${sentence(obstacle.detail)} ${obstacle.remedy}`]
    : [];
}

/** A CLI's own hints know which hooks a call meets. */
function otherHooks({ cli, config, snapshot }: Session, { verdict }: Ruling): string[] {
  if (cli.hints || verdict === 'deny') return [];
  const ours = ownershipOf(cli.name, snapshot);
  const hook = config.settings.find((setting) => setting.blocks && !setting.skipped && !ours.ofSetting(setting));
  return hook ? [`A hook (${shortPath(hook.file, snapshot)}:${hook.line()}) might overrule this verdict.`] : [];
}

/** One call in full: what decides it, what nearly did, and the command that would change it. */
export async function explainCall(session: Session, call: Call, plan: Planner): Promise<Explanation> {
  const { cli, config } = session;
  const ruling = session.rule(call);
  const isFinal = ruling.verdict === 'deny' && ruling.parts.some(({ verdict, rule }) => verdict === 'deny' && rule);
  const hints = (await cli.hints?.(config, call)) ?? [];
  const { notes = [], ...advice } = isFinal ? {} : await adviceOn(session, call, ruling.verdict, hints, plan);
  return {
    cli: cli.name,
    mode: config.mode.name,
    modeSource: config.mode.source,
    ...ruling,
    notes: [
      ...new Set([
        ...notes,
        ...(await ifTrusted(session, call, ruling)),
        ...invalidFiles(session),
        ...stalledHook(session, call, ruling),
        ...hints,
        ...otherHooks(session, ruling),
      ]),
    ],
    ...{ suggestions: [], allowCommand: null, wouldDeny: null, cautions: [] },
    ...advice,
  };
}
