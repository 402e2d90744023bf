import { join } from 'node:path';
import { grantedScripts } from '../../engine/scripts.ts';
import type { NativeRule } from '../../model/config.ts';
import { SCRIPTS_LAYOUT, SKILLS_LAYOUT } from '../../policy/git-paw.ts';
import { globQuote } from '../../text/quote.ts';
import { matchesPieces } from '../../text/wildcard.ts';
import { type Audited, isInProject } from './audited.ts';

export interface ScriptGrant {
  /** Relative to a checkout. It holds a `*` if the rule's path does. */
  script: string;
  /** The first rule that grants it. */
  rule: NativeRule;
  /** Some rule grants it by a relative path, which a `cd` can point elsewhere. */
  relative: boolean;
  /** For a script that we protect: its folder or itself, and the item that protects it. */
  shield?: { glob: string; item?: string };
}

function shields({ snapshot }: Audited): Map<string, ScriptGrant['shield']> {
  const layouts = [['allowlist', SCRIPTS_LAYOUT] as const, ['preset:git-paw-skills', SKILLS_LAYOUT] as const];
  return new Map<string, ScriptGrant['shield']>([
    ...Object.keys(snapshot.record.scripts).map((script) => [script, { glob: globQuote(script) }] as const),
    ...layouts.flatMap(([item, { shield, ...helpers }]) =>
      Object.values(helpers).map((script) => [script, { glob: `${shield}/**`, item }] as const),
    ),
  ]);
}

/** Each repository script that an allow runs, once. */
export function scriptGrants(audited: Audited): ScriptGrant[] {
  const { root, checkout, disk } = audited.snapshot;
  const ours = shields(audited);
  const grants = new Map<string, ScriptGrant>();
  const tops = [`${checkout}/`, `${root}/`];
  const runs: { rule: NativeRule; named: string; isRelative: boolean }[] = [];
  for (const rule of audited.live) {
    if (rule.effect !== 'allow' || rule.partial) continue;
    for (const { tool, pattern } of rule.meaning) {
      if (tool !== 'shell') continue;
      const inRepository = pattern.includes('/')
        ? tops.reduce((text, top) => text.replace(top, './'), pattern)
        : pattern;
      // In `./ci.sh*` the star is meant for arguments.
      for (const script of grantedScripts(inRepository).scripts)
        runs.push({ rule, named: script.replace(/(\.\w+)\*$/, '$1'), isRelative: inRepository === pattern });
    }
  }
  for (const { rule, named, isRelative } of runs) {
    const exists = (script: string): boolean => disk.stat(join(checkout, script)) !== undefined;
    const matched = named.includes('*')
      ? [...ours.keys()].filter((script) => matchesPieces(named.split('*'), script))
      : [];
    // `.git-paw/*` means the layout that is there. One that spells out a layout's folder means that one.
    const spellsLayout = /^\.git-paw\/(?:scripts|skills)\//.test(named);
    const meant = matched.filter((script) => spellsLayout || exists(script));
    const onlyHelpers = meant.length > 0 && named.startsWith('.git-paw/');
    for (const script of onlyHelpers ? meant : [named, ...meant]) {
      // A rule in the user's own file is there for all their repositories, and most lack the script.
      if (!isInProject(rule) && !exists(script)) continue;
      const grant = grants.get(script) ?? { script, rule, relative: false, shield: ours.get(script) };
      grant.relative ||= isRelative;
      grants.set(script, grant);
    }
  }
  return [...grants.values()];
}
