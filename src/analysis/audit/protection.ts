import { join } from 'node:path';
import type { NativeRule } from '../../model/config.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import { flagOf } from '../../policy/item.ts';
import { editDenies } from '../../policy/tables/table.ts';
import { globQuote, sentence } from '../../text/quote.ts';
import { type Audited, outcomesOf } from './audited.ts';
import type { ScriptGrant } from './script-grants.ts';
import { commandFor, entryText, noPrompt, removing } from './wording.ts';

function remedyFor({ rule, shield }: ScriptGrant, glob: string, audited: Audited): string {
  const entries = outcomesOf(audited, editDenies(glob, [])).flatMap((outcome) => outcome.entries.slice(0, 1));
  const [first] = entries;
  if (!first || audited.cli.noScriptGrants)
    return audited.cli.revoking?.(audited.config, rule) ?? sentence(removing(rule, audited, false));
  const id = shield?.item ?? audited.ours.ofRule(rule)?.items[0];
  const apply = id && `run ${commandFor(audited, flagOf({ id }))}`;
  if (first.path.length === 0)
    return sentence(apply ?? `remove it, and grant the script with ${commandFor(audited, '--allow')}`);
  const isList = first.kind === 'element';
  const texts = new Set(entries.map((entry) => (isList ? JSON.stringify(entry.value) : entryText(entry))));
  const add = `add ${[...texts].join(' and ')} to ${(isList ? first.path : first.path.slice(0, -1)).join('.')}`;
  return sentence(apply ? `${apply}, or ${add}` : add);
}

/** Granted scripts that an agent can rewrite. An ask is not enough, as it does not bind a shell command. */
export function unprotectedScripts(grants: ScriptGrant[], audited: Audited): Finding[] {
  const { snapshot, live, decide } = audited;
  const hasDeny = live.some(({ effect }) => effect === 'deny');
  const findings = new Map<string, Finding>();
  const named = new Set<NativeRule>();
  for (const grant of grants) {
    const { script, rule, shield } = grant;
    const glob = shield?.glob ?? script.split('*').map(globQuote).join('*');
    if (findings.has(glob) || (!shield && named.has(rule))) continue;
    if (hasDeny && decide({ tool: 'edit', input: join(snapshot.checkout, script) }).verdict === 'deny') continue;
    const { readOnlyFolder } = audited.cli;
    const isReadOnly = readOnlyFolder !== undefined && script.startsWith(readOnlyFolder);
    const writing = isReadOnly ? `writing its own ${script} in a subfolder` : `rewriting ${script}`;
    const detail = `No deny stops an agent from ${writing} and then running it with ${noPrompt(rule, audited)}.`;
    const code = shield && !audited.cli.noScriptGrants ? 'protection-missing' : 'script-editable';
    named.add(rule);
    findings.set(glob, findingAt(rule, code, detail, remedyFor(grant, glob, audited)));
  }
  return [...findings.values()];
}
