import type { Call, Verdict } from '../../../model/call.ts';
import { decideLine } from './bash/line.ts';
import type { MatchContext } from './context.ts';
import { type RuledPart, strength } from './decision.ts';
import { decideFetch } from './fetch.ts';
import { decideFile } from './files.ts';
import { decideMcp } from './mcp.ts';
import { joinSets } from './rule-set.ts';
import { isSetAside } from './set-aside.ts';

export interface Answer {
  verdict: Verdict;
  parts: (RuledPart & { verdict: Verdict })[];
}

/** What the mode makes of a decision. */
function settle(part: RuledPart, { mode, classifies }: MatchContext): Answer['parts'][number] {
  const { kind, reason } = part;
  const as = (verdict: Verdict, why = reason): Answer['parts'][number] => Object.assign(part, { verdict, reason: why });
  if (kind === 'allowed') return as('allow');
  if (kind === 'denied') return as('deny');
  if (mode === 'dontAsk') return as('deny', `${reason}, and dontAsk mode refuses what would prompt`);
  if (kind === 'asked' || kind === 'planned') return as('ask');
  if (kind === 'dangerous')
    return classifies ? as('deny', `${reason}, and ${mode} mode blocks it unless you step in`) : as('ask');
  if (mode === 'bypassPermissions') return as('allow', 'bypassPermissions mode allows what no ask or deny rule names');
  return classifies && kind !== 'linked'
    ? as('classifier', `${reason}, so in ${mode} mode a classifier decides`)
    : as('ask');
}

const FILE_TOOLS = { read: 'Read', edit: 'Edit', write: 'Write' } as const;

function partsOf({ tool, input }: Call, context: MatchContext): RuledPart[] {
  if (tool === 'shell') return decideLine(input, context);
  if (tool === 'mcp') return [{ text: input, ...decideMcp(input, context) }];
  return [
    { text: input, ...(tool === 'fetch' ? decideFetch(input, context) : decideFile(FILE_TOOLS[tool], input, context)) },
  ];
}

/** Claude Code's verdict on a call, hooks aside. A path is absolute, under `~/`, or relative to the start folder. */
export function decide(call: Call, context: MatchContext): Answer {
  const rules = context.classifies ? joinSets([context.rules], (rule) => !isSetAside(rule)) : context.rules;
  const parts = partsOf(call, { ...context, rules }).map((part) => settle(part, context));
  const deciding = parts.reduce((best, next) => (strength(next.kind) > strength(best.kind) ? next : best));
  return { verdict: deciding.verdict, parts };
}
