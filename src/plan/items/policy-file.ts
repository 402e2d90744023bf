import { resolve } from 'node:path';
import { Refusal } from '../../basics/errors.ts';
import { loadSettingsFormat } from '../../clis/index.ts';
import { blanketReason } from '../../engine/blanket.ts';
import { shadowFinder } from '../../engine/rules/shadowed.ts';
import { notEnforced, ruleText, ruleWithEffect } from '../../engine/rules/text.ts';
import { grantedScript, scriptOf } from '../../engine/scripts.ts';
import type { NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { withoutExceptions } from '../../policy/except.ts';
import { type PolicyFile, readPolicyFile } from '../../policy/formats/index.ts';
import { PRESETS } from '../../policy/presets.ts';
import { digest } from '../../text/digest.ts';
import { within } from '../../text/path.ts';
import { extraFolder } from './folder.ts';

/** A script of this repository needs its protection however the grant spells its path. */
function markAbsoluteScript(rule: Rule, root: string): Rule {
  const isGrant = rule.effect === 'allow' && rule.tool === 'shell' && rule.pattern.includes(`${root}/`);
  const script = isGrant ? grantedScript(rule.pattern.replace(`${root}/`, './')) : undefined;
  return script === undefined ? rule : { ...rule, script };
}

function remarks(rules: Rule[], root: string): Pick<Required<NamedItem>, 'notes' | 'cautions'> {
  const allows = rules.filter(({ effect }) => effect === 'allow');
  const shadowOf = shadowFinder(rules);
  return {
    notes: allows.flatMap((rule) => {
      const winner = shadowOf(rule);
      return winner ? `${ruleWithEffect(rule)} has no effect: ${ruleWithEffect(winner)} always beats it.` : [];
    }),
    cautions: allows.flatMap((rule) => {
      const reason = blanketReason(rule);
      if (reason) return `Blanket grant: ${ruleText(rule)} ${reason}.`;
      const outside =
        rule.anchor === 'home' || (rule.anchor === 'disk' && within(root, `/${rule.pattern}`) === undefined);
      return outside ? `${ruleText(rule)} reaches outside this repository.` : [];
    }),
  };
}

/** By a snapshot's bytes, as each CLI asks for the same file, and again with its exceptions. */
const parsed = new WeakMap<Buffer, Promise<PolicyFile>>();

export async function policyItem(id: string, except: string[], snapshot: Snapshot): Promise<NamedItem> {
  const { checkout, root, home, disk } = snapshot;
  const path = resolve(checkout, id.slice('policy:'.length));
  const bytes = disk.read(path);
  if (!bytes) throw new Refusal(`the policy file ${path} does not exist.`, 'Correct the path.');
  const reading =
    parsed.get(bytes) ??
    readPolicyFile(bytes, path, { presets: Object.keys(PRESETS), root, home }, [loadSettingsFormat]);
  parsed.set(bytes, reading);
  const file = await reading;

  const tables = file.presets.flatMap((name) => PRESETS[name] ?? []);
  const own = file.rules.map((rule) => markAbsoluteScript(rule, root));
  const isVague = (rule: Rule): boolean => scriptOf(rule)?.includes('*') ?? false;
  const rules = withoutExceptions(
    [...tables.flatMap((table) => table.rules()), ...own.filter((rule) => !isVague(rule))],
    except,
  );
  const folders = file.directories.map((folder) => extraFolder(folder, root, snapshot));
  const { notes, cautions } = remarks(rules, root);
  const vague = 'a script is granted only with its protection and digest, so name each script in full';
  return {
    id,
    policy: { rules, directories: folders.map(({ real }) => real), mode: file.mode },
    ...(except.length > 0 && { except }),
    source: digest(bytes),
    notEnforced: [...file.notEnforced, ...own.filter(isVague).map((rule) => notEnforced(rule, vague))],
    withheld: tables.find(({ withheld }) => withheld)?.withheld?.(),
    notes: [...file.notes, ...tables.flatMap(({ note }) => note ?? []), ...notes],
    cautions: [...cautions, ...folders.map(({ caution }) => caution)],
  };
}
