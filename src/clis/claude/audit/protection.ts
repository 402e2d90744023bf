import { join } from 'node:path';
import type { Finding } from '../../../model/finding.ts';
import { flagOf } from '../../../policy/item.ts';
import { globQuote } from '../../../text/quote.ts';
import { ruleSet } from '../match/rule-set.ts';
import { formatRule } from '../rule.ts';
import type { ScriptGrant } from './script-grants.ts';
import { findingAt, type Survey } from './survey.ts';

/** Granted scripts that an agent can rewrite. An ask is not enough, as it does not bind a shell command. */
export function unprotectedScripts({ live, snapshot }: Survey, grants: ScriptGrant[]): Finding[] {
  if (grants.length === 0) return [];
  const { checkout, home } = snapshot;
  const denies = ruleSet(
    live.filter(({ list }) => list === 'deny'),
    { cwd: checkout, home },
  );
  const findings = new Map<string, Finding>();
  for (const { script, rule, shield } of grants) {
    const path = join(checkout, script);
    if (denies.path('deny', 'Edit', path).length + denies.path('deny', 'Read', path).length > 0) continue;
    const glob = shield?.glob ?? script.split('*').map(globQuote).join('*');
    const id = shield?.item ?? rule.items?.[0];
    // The first reaches only below the start folder.
    const add = `${['', '//'].map((from) => JSON.stringify(formatRule('Edit', `${from}**/${glob}`))).join(' and ')} to permissions.deny`;
    const remedy = id ? `Run \`git setup-cli claude ${flagOf({ id })}\`, or add ${add}.` : `Add ${add}.`;
    const detail = `No deny stops an agent from rewriting ${script} and then running it with no prompt.`;
    const code = shield ? 'protection-missing' : 'script-editable';
    if (!findings.has(glob)) findings.set(glob, findingAt(rule, code, detail, remedy));
  }
  return [...findings.values()];
}
