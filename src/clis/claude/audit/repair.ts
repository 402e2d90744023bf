import { join } from 'node:path';
import type { Snapshot } from '../../../model/place.ts';
import type { Rule } from '../../../model/rule.ts';
import { globQuote } from '../../../text/quote.ts';
import type { Layer } from '../layers.ts';
import { comparable } from '../match/path-pattern.ts';
import { formatRule, parseRule } from '../rule.ts';
import { stopperOf } from './cover.ts';
import { gapsOf, isRepairable } from './gaps.ts';
import { surveyOf } from './survey.ts';

/** `/x` starts at the user file's own folder there, but at the project in the local file. */
function inLocalFile(text: string, { scope, anchor }: Layer, { home }: Snapshot): string {
  const { tool, specifier = '' } = parseRule(text);
  if (scope !== 'user' || !/^(?:Edit|Read)$/.test(tool) || !/^\/(?!\/)/.test(specifier)) return text;
  const folder = anchor === join(home, '.claude') ? '~/.claude/' : `/${globQuote(comparable(anchor))}`;
  return formatRule(tool, folder + specifier.slice(1));
}

/** The working spelling of each dead or too narrow ask and deny that has a clear one. */
export function repair(snapshot: Snapshot): Rule[] {
  const survey = surveyOf({ ...snapshot, cwd: snapshot.root });
  const rules = new Map<string, Rule>();
  for (const { rule, missing = [] } of gapsOf(survey, stopperOf(survey)).filter(isRepairable)) {
    const reason = `what ${rule.text} means${rule.layer === survey.local ? '' : ` in the ${rule.layer.scope} settings`}`;
    for (const pattern of missing.map((text) => inLocalFile(text, rule.layer, snapshot))) {
      const key = `${rule.list} ${pattern}`;
      if (!rules.has(key)) rules.set(key, { effect: rule.list, tool: 'native', cli: 'claude', pattern, reason });
    }
  }
  return [...rules.values()];
}
