import type { Call } from '../../model/call.ts';
import { shortPath } from '../../text/path.ts';
import { sentence } from '../../text/quote.ts';
import { ownershipOf } from '../ownership.ts';
import { type Advice, adviceOn, type Planner } from './advice.ts';
import { onceTrusted, stalledHook } from './caveat.ts';
import type { Ruling, Session } from './verdict.ts';

export interface Explanation extends Ruling, Advice {
  cli: string;
  mode: string;
  /** Where the mode came from, as a phrase. */
  modeSource: string;
}

async function trustNotes(session: Session, call: Call, ruling: Ruling): Promise<string[]> {
  const { cli, snapshot } = session;
  const trusted = await onceTrusted(session, call, ruling);
  if (!trusted) return [];
  const { verdict, parts } = trusted;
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

function hookNotes(session: Session, call: Call, ruling: Ruling): string[] {
  const stalled = stalledHook(session, call, ruling);
  return stalled
    ? [`Our hook would ${stalled.effect} here, but it does not run. ${sentence(stalled.detail)} ${stalled.remedy}`]
    : [];
}

/** A CLI's own hints know which hooks a call meets. */
function otherHooks({ cli, config, snapshot }: Session, { verdict }: Ruling): string[] {
  if (cli.hints || verdict === 'deny') return [];
  const ours = ownershipOf(snapshot);
  const hook = config.settings.find((setting) => setting.blocks && !setting.skipped && !ours.hasSetting(setting));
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
        ...(await trustNotes(session, call, ruling)),
        ...invalidFiles(session),
        ...hookNotes(session, call, ruling),
        ...hints,
        ...otherHooks(session, ruling),
      ]),
    ],
    suggestions: [],
    allowCommand: null,
    wouldDeny: null,
    cautions: [],
    ...advice,
  };
}
