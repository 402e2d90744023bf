import { parseCommandLine } from '../../../engine/shell/parse.ts';
import type { Call } from '../../../model/call.ts';
import { inForce, type Layer, type LayerRule, lineOfRule, setting } from '../layers.ts';
import { isPlain } from '../match/bash/syntax.ts';
import { type Context, contextOf } from '../match/context.ts';
import { decide, type Outcome } from '../match/decide.ts';
import { joinSets, ruleSet } from '../match/rule-set.ts';
import { hooksFor } from './hooks.ts';
import { nearMiss } from './near-misses.ts';

/** A call that has been decided, with all that went into it. */
export interface Case {
  call: Call;
  layers: Layer[];
  context: Context;
  outcome: Outcome;
  root?: string;
  /** A place in a file, as the user would type it. */
  show(layer: Layer, line: number): string;
}

const cite = (rule: LayerRule, { show }: Case): string => `${rule.text} (${show(rule.layer, lineOfRule(rule))})`;

/** The outcome with some more rules in force. */
export const decideWith = ({ call, context }: Case, more: LayerRule[]): Outcome =>
  decide(call, { ...context, rules: joinSets([ruleSet(more, context.place), context.rules]) });

/** A long line gets hints for its first few commands only. */
const MAX_HINTS = 5;

function nearMisses(known: Case): string[] {
  const { call, layers, context, outcome, root } = known;
  const active = layers.flatMap(({ rules }) => rules).filter(inForce);
  const open = outcome.parts.filter(({ kind }) => kind !== 'denied' && kind !== 'asked').slice(0, MAX_HINTS);
  return open.flatMap(({ text, kind, alsoUnlisted }) =>
    (kind === 'unlisted' || alsoUnlisted ? ['allow', 'ask', 'deny'] : ['ask', 'deny']).flatMap((list) => {
      const miss = nearMiss(
        { ...call, input: text },
        active.filter((rule) => rule.list === list),
        context,
        root,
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
      return `Claude Code ignores all the rules in ${known.show(layer, inert.line)} because of ${inert.cause}.${would} ${inert.fix}`;
    if (!would) return [];
    if (overruled || !allowsSkipped) return `Managed settings let only their own rules count.${would}`;
    return `This folder is not trusted, so Claude Code skips ${WHY_SKIPPED[allowsSkipped]}.${would} Pass --trusted to assume trust.`;
  });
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

function overrulers({ call, layers, outcome: { verdict, parts }, context, show }: Case): string[] {
  if (parts.some(({ kind }) => kind === 'denied')) return [];
  const events = verdict === 'ask' ? ['PreToolUse', 'PermissionRequest'] : ['PreToolUse'];
  const notes = events.flatMap((event) =>
    hooksFor(event, call, layers).map(
      ({ layer, line }) => `A ${event} hook (${show(layer, line)}) might overrule this verdict.`,
    ),
  );
  if (call.tool !== 'shell') return notes;
  if (verdict !== 'allow' && setting(layers, ['sandbox', 'enabled'])?.value === true) {
    notes.push('The sandbox is on, so Claude Code may run this inside it with no prompt.');
  }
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
export function inAutoMode({ call, layers, context, outcome }: Case): string[] {
  const { verdict } = decide(call, contextOf(layers, context.place, 'auto', context.rules));
  return verdict === outcome.verdict
    ? []
    : [`An interactive run starts in auto mode, where the verdict is ${verdict}.`];
}

export const notesOn = (known: Case): string[] => [
  ...new Set([...skippedFiles(known), ...setAside(known), ...nearMisses(known), ...overrulers(known)]),
];
