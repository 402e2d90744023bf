import { remembering } from '../../../basics/remembering.ts';
import { parseCommandLine } from '../../../engine/shell/parse.ts';
import type { Call } from '../../../model/call.ts';
import { shortPath } from '../../../text/path.ts';
import { type ClaudeLayer, inForce, type LayerRule, lineOfRule } from '../layers.ts';
import { isPlain } from '../match/bash/syntax.ts';
import { contextOf } from '../match/context.ts';
import { type Answer, decide } from '../match/decide.ts';
import type { ClaudeConfig } from '../read/index.ts';
import { hooksFor } from './hooks.ts';
import { nearMiss } from './near-misses.ts';

/** A call that has been decided, with all that went into it. */
interface Case extends Pick<ClaudeConfig, 'layers' | 'context' | 'place'> {
  call: Call;
  outcome: Answer;
}

const show = ({ file }: ClaudeLayer, line: number, { place }: Case): string => `${shortPath(file, place)}:${line}`;

const cite = (rule: LayerRule, known: Case): string => `${rule.text} (${show(rule.layer, lineOfRule(rule), known)})`;

/** A long line gets hints for its first few commands only. */
const MAX_HINTS = 5;

function nearMisses(known: Case): string[] {
  const { call, layers, context, outcome, place } = known;
  const activeIn = remembering((list: string) =>
    layers.flatMap(({ rules }) => rules.filter((rule) => rule.list === list && inForce(rule))),
  );
  const open = outcome.parts.filter(({ kind }) => kind !== 'denied' && kind !== 'asked').slice(0, MAX_HINTS);
  return open.flatMap(({ text, kind, alsoUnlisted }) =>
    (kind === 'unlisted' || alsoUnlisted ? ['allow', 'ask', 'deny'] : ['ask', 'deny']).flatMap((list) => {
      const miss = nearMiss({ ...call, input: text }, activeIn(list), context, place.checkout);
      return miss ? `The ${list} rule ${cite(miss.rule, known)} does not match: ${miss.why}.` : [];
    }),
  );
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

function mayOverrule(known: Case): string[] {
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

export function hints({ layers, context, place, startsInAuto }: ClaudeConfig, call: Call): string[] {
  const known: Case = { layers, context, place, call, outcome: decide(call, context) };
  const sources = [setAside, nearMisses, mayOverrule, ...(startsInAuto ? [inAutoMode] : [])];
  return [...new Set(sources.flatMap((source) => source(known)))];
}
