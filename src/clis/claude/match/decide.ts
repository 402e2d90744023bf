import type { Call, Verdict } from '../../cli.ts';
import type { LayerRule } from '../layers.ts';
import { parseRule } from '../rule.ts';
import { decideLine } from './bash/line.ts';
import type { Context } from './context.ts';
import { type Part, strength } from './decision.ts';
import { decideFetch } from './fetch.ts';
import { decideFile } from './files.ts';
import { joinSets } from './rule-set.ts';
import { among } from './words.ts';

export interface Outcome {
  verdict: Verdict;
  parts: (Part & { verdict: Verdict })[];
}

const isInterpreter = among('python python2 python3 node deno tsx ruby perl php lua npx bunx bash sh zsh fish ssh');
const isLauncher = among('eval exec env xargs sudo');

/** While a classifier decides, Claude Code sets aside the allows that would let any code past it. */
export function isSetAside({ list, text }: LayerRule): boolean {
  const { tool, specifier = '*' } = parseRule(text);
  if (list !== 'allow' || tool !== 'Bash') return false;
  if (specifier.startsWith('*')) return true;
  const [, program = '', rest] = /^((?:npm|yarn|pnpm|bun) run|\w+)(.*)$/s.exec(specifier.toLowerCase()) ?? [];
  const runsCode = isInterpreter(program) || isLauncher(program) || program.endsWith(' run');
  return runsCode && /^(?:|[: ]?\*| -.*\*)$/s.test(rest ?? '');
}

/** What the mode makes of a decision. */
function settle(part: Part, { mode, classifies }: Context): Outcome['parts'][number] {
  const { kind, reason } = part;
  const as = (verdict: Verdict, why = reason): Outcome['parts'][number] => ({ ...part, verdict, reason: why });
  if (kind === 'allowed') return as('allow');
  if (kind === 'denied') return as('deny');
  if (mode === 'dontAsk') return as('deny', `${reason}, and dontAsk mode refuses what would prompt`);
  if (kind === 'asked' || kind === 'planned') return as('ask');
  if (kind === 'dangerous') return as(classifies ? 'deny' : 'ask');
  if (mode === 'bypassPermissions') return as('allow', 'bypassPermissions mode allows what no ask or deny rule names');
  return classifies ? as('classifier', `${reason}, so in ${mode} mode a classifier decides`) : as('ask');
}

const FILE_TOOLS = { read: 'Read', edit: 'Edit', write: 'Write' } as const;

function partsOf({ tool, input }: Call, context: Context): Part[] {
  if (tool === 'shell') return decideLine(input, context);
  return [
    { text: input, ...(tool === 'fetch' ? decideFetch(input, context) : decideFile(FILE_TOOLS[tool], input, context)) },
  ];
}

/** Claude Code's verdict on a call, hooks aside. A path is absolute, under `~/`, or relative to the start folder. */
export function decide(call: Call, context: Context): Outcome {
  const rules = context.classifies ? joinSets([context.rules], (rule) => !isSetAside(rule)) : context.rules;
  const parts = partsOf(call, { ...context, rules }).map((part) => settle(part, context));
  const deciding = parts.reduce((best, next) => (strength(next.kind) > strength(best.kind) ? next : best));
  return { verdict: deciding.verdict, parts };
}
