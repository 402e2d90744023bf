import { join } from 'node:path';
import { Refusal } from '../../basics/errors.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import { locate } from '../../engine/places.ts';
import type { Json } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { EFFECTS } from '../../model/rule.ts';
import { covers } from '../../text/wildcard-sets.ts';
import { viewFromRoot } from '../path-reach.ts';
import { type SettingsFile, syntaxFaults } from '../settings-file.ts';
import { beatenBy, toRestate } from './clash.ts';
import { agentFolders, CONFIG, layersOf, projectConfigOff } from './config.ts';
import { keyOf } from './keys.ts';
import { agentRules, BUILT_IN, byTool, isEffect, permissionOf, type TheirRule } from './their-rules.ts';
import { linesOf, restatement, surveyRoot, wishesOf } from './translate.ts';

const NO_START = 'OpenCode does not start';

function layerFaults(layer: SettingsFile, recorded: Map<string | undefined, number>): Finding[] {
  const { file, value, lineOf } = layer;
  const findings = syntaxFaults(layer, NO_START);
  const invalid = (path: string[], cause: string, remedy: string): unknown =>
    findings.push({
      code: 'file-invalid',
      name: path.join('.'),
      detail: `${cause}, so ${NO_START}.`,
      remedy,
      file,
      line: lineOf(path),
    });
  if (valueAt(value, ['permissions']) !== undefined)
    invalid(['permissions'], 'the key "permissions" is of another version', 'Use "permission".');
  const ourKeys = BUILT_IN.flatMap((tool) => EFFECTS.map((effect) => keyOf(tool, effect)));
  let highest = 0;
  for (const [key, rules] of Object.entries(permissionOf(value))) {
    for (const [pattern, action] of Object.entries(isObject(rules) ? rules : { '*': rules })) {
      if (isEffect(action) || String(action).startsWith('{file:')) continue;
      invalid(
        ['permission', key, pattern],
        `${JSON.stringify(action)} is not an action`,
        'Write "allow", "ask" or "deny".',
      );
    }
    const misplaced = (detail: string, remedy: string): unknown =>
      findings.push({ code: 'rule-void', name: key, detail, remedy, file, line: lineOf(['permission', key]) });
    const rank = recorded.get(key);
    if (rank === undefined && ourKeys.includes(key)) {
      misplaced(
        `the key "${key}" is not in our record, and ours would merge with it out of order.`,
        "Remove it, or give it its tool's plain name.",
      );
    } else if (rank !== undefined && rank < highest) {
      misplaced(
        `the key "${key}" has moved behind stricter rules of ours, and beats them.`,
        'Run `git setup-cli opencode --undo`, then apply again.',
      );
    }
    highest = Math.max(highest, rank ?? 0);
  }
  return findings;
}

export function faults(snapshot: Snapshot): Finding[] {
  if (projectConfigOff(snapshot)) {
    const name = 'OPENCODE_DISABLE_PROJECT_CONFIG';
    return [{ code: 'rule-void', name, detail: `${name} makes OpenCode skip ${CONFIG}.`, remedy: `Unset ${name}.` }];
  }
  const { root, record } = snapshot;
  const ranks = new Map(
    record.entries.flatMap(({ file, path, rank = 0 }) =>
      file === CONFIG && path[0] === 'permission' ? [[path[1], rank]] : [],
    ),
  );
  return layersOf(snapshot, root, root).flatMap((layer) =>
    layerFaults(layer, layer.file === locate(snapshot, CONFIG) ? ranks : new Map()),
  );
}

/** An agent can also be a Markdown file, with its rules in the front matter. */
async function markdownAgents(snapshot: Snapshot): Promise<TheirRule[]> {
  const { disk, root, home } = snapshot;
  const filesIn = (folder: string): string[] =>
    disk
      .list(folder)
      .flatMap(({ name, kind }) =>
        kind === 'folder' ? filesIn(join(folder, name)) : name.endsWith('.md') ? join(folder, name) : [],
      );
  const files = agentFolders(snapshot, root).flatMap(filesIn);
  if (files.length === 0) return [];
  const { load } = await import('js-yaml');
  return files.flatMap((file) => {
    const [before, matter = ''] = new TextDecoder().decode(disk.read(file)).split(/^---[ \t]*\r?$/m);
    // Only these keys are parsed, since OpenCode puts up with a description that is not valid YAML.
    const blocks = matter.match(/^(?:permission|tools|disable):.*(?:\r?\n(?:[ \t#].*)?)*/gm);
    if (before !== '' || !blocks) return [];
    try {
      return agentRules(load(blocks.join('\n')) as Json, home, file);
    } catch {
      throw new Refusal(
        `${file}: its permission or tools block is not valid YAML.`,
        'Correct it, and put each pattern in quotes.',
      );
    }
  });
}

export async function audit(snapshot: Snapshot): Promise<Finding[]> {
  const { items, entries } = snapshot.record;
  const policies = items.flatMap(({ cli, policy }) => (cli === 'opencode' ? policy : []));
  if (policies.length === 0) return [];
  const { layers, theirs } = surveyRoot(snapshot);
  const later = [...theirs.later, ...(await markdownAgents(snapshot))];
  const rulesFor = byTool({ own: theirs.own, later });
  const recorded = new Set(entries.map(({ path }) => path.join('\0')));
  const config = layers.find(({ file }) => file === locate(snapshot, CONFIG))?.value;
  const findings = new Map<string, Finding>();
  for (const { name, effect, found } of policies.flatMap((policy) => wishesOf(policy, viewFromRoot(snapshot)))) {
    if (typeof found === 'string') continue;
    const report = (detail: string, remedy: string): unknown =>
      findings.set(name, { code: 'rule-void', name, detail, remedy, file: locate(snapshot, CONFIG) });
    const { tool, patterns } = found;
    for (const [index, line] of linesOf(found, effect, false).entries()) {
      if (!recorded.has(['permission', keyOf(tool, effect), patterns[index]].join('\0'))) continue;
      const restated = toRestate(line, rulesFor(tool).own);
      const isKept = (rule: TheirRule): boolean =>
        restatement(tool, rule, false).every(({ path, value }) => valueAt(config, path) === value);
      const weakened = 'blocker' in restated ? restated.blocker : restated.find((rule) => !isKept(rule));
      const rival = beatenBy(line, rulesFor(tool).later);
      if (weakened && !later.includes(weakened)) {
        report(
          `it weakens "${weakened.pattern}": "${weakened.effect}" in ${weakened.source}.`,
          'Apply the item again.',
        );
      } else if (rival && (effect === 'deny' || covers(rival.pattern, line.pattern))) {
        const remedy = 'Remove or narrow that rule, or move it ahead of ours.';
        report(`"${rival.pattern}": "${rival.effect}" in ${rival.source} comes later, and wins.`, remedy);
      }
    }
  }
  return [...findings.values()];
}
