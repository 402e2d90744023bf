import { parseCommandLine } from '../../../engine/shell/parse.ts';
import type { Call } from '../../../model/call.ts';
import { shortPath } from '../../../text/path.ts';
import { inForce, type Layer, type LayerRule, lineOfRule } from '../layers.ts';
import { isPlain } from '../match/bash/syntax.ts';
import { contextOf } from '../match/context.ts';
import { decide, type Outcome } from '../match/decide.ts';
import { joinSets, ruleSet } from '../match/rule-set.ts';
import type { ClaudeConfig } from '../read/index.ts';
import { hooksFor } from './hooks.ts';
import { nearMiss } from './near-misses.ts';

/** A call that has been decided, with all that went into it. */
export interface Case extends Pick<ClaudeConfig, 'layers' | 'context' | 'place' | 'nativeOf'> {
  call: Call;
  outcome: Outcome;
}

export const caseOf = ({ layers, context, place, nativeOf }: ClaudeConfig, call: Call): Case => ({
  layers,
  context,
  place,
  nativeOf,
  call,
  outcome: decide(call, context),
});

const show = ({ file }: Layer, line: number, { place }: Case): string => `${shortPath(file, place)}:${line}`;

const cite = (rule: LayerRule, known: Case): string => `${rule.text} (${show(rule.layer, lineOfRule(rule), known)})`;

/** The outcome with some more rules in force. */
export const decideWith = ({ call, context }: Case, more: LayerRule[]): Outcome =>
  decide(call, { ...context, rules: joinSets([ruleSet(more, context.place), context.rules]) });

/** A long line gets hints for its first few commands only. */
const MAX_HINTS = 5;

function nearMisses(known: Case): string[] {
  const { call, layers, context, outcome, place } = known;
  const active = layers.flatMap(({ rules }) => rules).filter(inForce);
  const open = outcome.parts.filter(({ kind }) => kind !== 'denied' && kind !== 'asked').slice(0, MAX_HINTS);
  return open.flatMap(({ text, kind, alsoUnlisted }) =>
    (kind === 'unlisted' || alsoUnlisted ? ['allow', 'ask', 'deny'] : ['ask', 'deny']).flatMap((list) => {
      const miss = nearMiss(
        { ...call, input: text },
        active.filter((rule) => rule.list === list),
        context,
        place.checkout,
      );
      return miss ? `The ${list} rule ${cite(miss.rule, known)} does not match: ${miss.why}.` : [];
    }),
  );
}

const WHY_SKIPPED = {
  shared: 'the allow rules of a shared file',
  tracked: 'the allow rules of a file that git tracks',
  symlink: 'the allow rules of a linked file',
};

function skippedFiles(known: Case): string[] {
  return known.layers.flatMap((layer) => {
    const { inert, overruled, allowsSkipped, rules } = layer;
    if (!inert && !overruled && !allowsSkipped) return [];
    const { verdict, parts } = decideWith(
      known,
      rules.filter((rule) => !inForce(rule)),
    );
    const rule = parts.find((part) => part.rule?.layer === layer)?.rule;
    const would =
      verdict === known.outcome.verdict
        ? ''
        : ` With ${rule ? cite(rule, known) : 'them'}, the verdict would be ${verdict}.`;
    if (inert)
      return `Claude Code ignores all the rules in ${show(layer, inert.line, known)} because of ${inert.cause}.${would} ${inert.fix}`;
    if (!would) return [];
    if (overruled || !allowsSkipped) return `Managed settings let only their own rules count.${would}`;
    return `This folder is not trusted, so Claude Code skips ${WHY_SKIPPED[allowsSkipped]}.${would} Pass --trusted to assume trust.`;
  });
}

function unreadFiles(known: Case): string[] {
  const unread = [...known.nativeOf].filter(([, { skipped }]) => skipped?.cause === 'unread').map(([rule]) => rule);
  if (unread.length === 0) return [];
  const { verdict, parts } = decideWith(known, unread);
  const rule = parts.find((part) => part.rule && unread.includes(part.rule))?.rule;
  if (!rule || verdict === known.outcome.verdict) return [];
  return [`With ${cite(rule, known)} the verdict would be ${verdict}, but ${known.nativeOf.get(rule)?.skipped?.why}.`];
}

function setAside(known: Case): string[] {
  const { call, context, outcome } = known;
  if (outcome.verdict !== 'classifier') return [];
  const { parts } = decide(call, { ...context, classifies: false });
  const rule = parts.find(
    (part, index) => part.rule?.list === 'allow' && outcome.parts[index]?.kind !== 'allowed',
  )?.rule;
  return rule ? [`In ${context.mode} mode, Claude Code sets aside ${cite(rule, known)}, which lets any code run.`] : [];
}

function overrulers(known: Case): string[] {
  const { call, layers, context } = known;
  const { verdict, parts } = known.outcome;
  if (parts.some(({ kind }) => kind === 'denied')) return [];
  const events = verdict === 'ask' ? ['PreToolUse', 'PermissionRequest'] : ['PreToolUse'];
  const notes = events.flatMap((event) =>
    hooksFor(event, call, layers).map(
      ({ layer, line }) => `A ${event} hook (${show(layer, line, known)}) might overrule this verdict.`,
    ),
  );
  if (call.tool !== 'shell') return notes;
  const text = call.input.trim();
  const isBuiltIn = verdict === 'allow' && context.mode !== 'bypassPermissions' && parts.some(({ rule }) => !rule);
  if (isBuiltIn && !isPlain(text, parseCommandLine(text)) && context.rules.tool('allow', 'Bash').length === 0) {
    notes.push(
      'A program that answers prompts for Claude Code, such as one built on its SDK, may still be asked about this line.',
    );
  }
  return notes;
}

/** What an interactive run would do, where no mode is set and that differs. */
function inAutoMode({ call, layers, context, outcome }: Case): string[] {
  const { verdict } = decide(call, contextOf(layers, context.place, 'auto', context.rules));
  return verdict === outcome.verdict
    ? []
    : [`An interactive run starts in auto mode, where the verdict is ${verdict}.`];
}

export function hints(config: ClaudeConfig, call: Call): string[] {
  const known = caseOf(config, call);
  const sources = [
    skippedFiles,
    unreadFiles,
    setAside,
    nearMisses,
    overrulers,
    ...(config.startsInAuto ? [inAutoMode] : []),
  ];
  return [...new Set(sources.flatMap((source) => source(known)))];
}
