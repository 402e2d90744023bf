import { join, relative, resolve, sep } from 'node:path';
import { leadsTo } from '../../../engine/places.ts';
import type { Effect } from '../../../model/rule.ts';
import { globQuote } from '../../../text/quote.ts';
import type { LayerRule } from '../layers.ts';
import { formatRule } from '../rule.ts';
import { expandHome, type MatchContext } from './context.ts';
import { byRule, type Ruling } from './decision.ts';
import { comparable } from './path-pattern.ts';
import { protection } from './protected.ts';

export type PathTool = 'Edit' | 'Read';

/** An absolute path as written and, if that differs, where it leads. */
export function formsOf(path: string, { place }: MatchContext): string[] {
  const real = leadsTo(path, place);
  return real === path ? [path] : [path, real];
}

export const isUnder = (path: string, folder: string): boolean => comparable(path).startsWith(comparable(folder));

export function inWorkingFolder(forms: string[], context: MatchContext): boolean {
  const [start = '', ...others] = context.folders;
  const inOther = (path: string): boolean =>
    others.some((other) => formsOf(other, context).some((f) => isUnder(path, f)));
  return forms.every((path) => isUnder(path, start) || inOther(path));
}

/** An ask or deny needs to match one form of the path, and an allow all of them. */
export function pathRules(list: Effect, access: PathTool, forms: string[], context: MatchContext): LayerRule[] {
  const { rules, folders, place } = context;
  const found = forms.map((path) => rules.path(list, access, path));
  if (list === 'allow' && found.some(({ length }) => length === 0)) return [];
  if (list === 'allow' || folders.length === 1) return found.flat();
  // A relative ask or deny also starts at each additional folder.
  const moved = folders
    .slice(1)
    .flatMap((folder) =>
      forms.filter((path) => isUnder(path, folder)).map((path) => join(place.cwd, relative(folder, path))),
    );
  const isRelative = ({ text }: LayerRule): boolean => !/^\w+\(~?\//.test(text);
  return [...found.flat(), ...moved.flatMap((path) => rules.path(list, access, path)).filter(isRelative)];
}

/** The allow rule for this one file. */
export function grantFor(access: PathTool, forms: string[], { place }: MatchContext): string {
  const path = forms.at(-1) ?? '';
  if (isUnder(path, place.cwd) && path !== place.cwd) {
    return formatRule(access, `/${globQuote(relative(place.cwd, path).replaceAll(sep, '/'))}`);
  }
  const posix = sep === '/' ? path : comparable(path).slice(0, -1);
  return formatRule(access, `/${globQuote(posix)}`);
}

export const OUTSIDE = 'outside the working folders';
export const BLOCKED = `your settings block reads ${OUTSIDE}`;

export function escapingLink(forms: string[], context: MatchContext): Ruling | undefined {
  const escapes = forms.length > 1 && inWorkingFolder(forms.slice(0, 1), context) && !inWorkingFolder(forms, context);
  if (!escapes || pathRules('allow', 'Edit', forms, context).length > 0) return undefined;
  return { kind: 'linked', reason: `a link leads to ${forms[1]}, ${OUTSIDE}` };
}

/** `Edit` allows the tool anywhere, but `Edit(*)` only in the working folders. */
const toolAllows = (tool: string, inside: boolean, { rules }: MatchContext): LayerRule[] =>
  rules.tool('allow', tool).filter(({ text }) => inside || text === tool);

function decideRead(forms: string[], context: MatchContext): Ruling {
  const inside = inWorkingFolder(forms, context);
  const ruled = (list: Effect): Ruling | undefined =>
    byRule([...context.rules.tool(list, 'Read'), ...pathRules(list, 'Read', forms, context)]);
  const stop = ruled('deny') ?? ruled('ask');
  if (stop) return stop;
  if (inside) return { kind: 'allowed', reason: 'reading in a working folder needs no rule' };
  if (context.blocksReads) return { kind: 'denied', reason: BLOCKED };
  const editable = (['deny', 'ask'] as const).every((list) => pathRules(list, 'Edit', forms, context).length === 0);
  const allowed = byRule([
    ...toolAllows('Read', inside, context),
    ...pathRules('allow', 'Read', forms, context),
    ...(editable && !protection(forms) ? pathRules('allow', 'Edit', forms, context) : []),
  ]);
  if (allowed) return allowed;
  if (context.classifies) return { kind: 'allowed', reason: `${context.mode} mode allows reading anywhere` };
  return { kind: 'unlisted', reason: `it is ${OUTSIDE}`, grant: grantFor('Read', forms, context) };
}

function decideChange(tool: 'Edit' | 'Write', forms: string[], context: MatchContext): Ruling {
  const { rules, mode } = context;
  const inside = inWorkingFolder(forms, context);
  const stop =
    byRule([...rules.tool('deny', tool), ...pathRules('deny', 'Edit', forms, context)]) ??
    byRule([...rules.tool('deny', 'Read'), ...pathRules('deny', 'Read', forms, context)], 'and blocks changes too') ??
    byRule([...rules.tool('ask', tool), ...pathRules('ask', 'Edit', forms, context)]) ??
    escapingLink(forms, context) ??
    protection(forms);
  if (stop) return stop;
  if (mode === 'plan') return { kind: 'planned', reason: 'plan mode prompts for every edit' };
  const allowed = byRule([...pathRules('allow', 'Edit', forms, context), ...toolAllows(tool, inside, context)]);
  if (allowed) return allowed;
  if (inside && acceptsEdits(context))
    return { kind: 'allowed', reason: `${mode} mode allows edits in a working folder` };
  const reason = inside ? 'no rule allows it' : `it is ${OUTSIDE}`;
  return { kind: 'unlisted', reason, grant: grantFor('Edit', forms, context) };
}

export const acceptsEdits = ({ mode }: MatchContext): boolean => mode === 'acceptEdits' || mode === 'auto';

export function decideFile(tool: PathTool | 'Write', path: string, context: MatchContext): Ruling {
  const { cwd, home } = context.place;
  const forms = formsOf(resolve(cwd, expandHome(path, home)), context);
  return tool === 'Read' ? decideRead(forms, context) : decideChange(tool, forms, context);
}
