import { dirname } from 'node:path';
import type { Code, Finding } from '../../../model/finding.ts';
import type { Snapshot } from '../../../model/place.ts';
import { flagOf } from '../../../policy/item.ts';
import { type Death, deathOf } from '../dead/index.ts';
import { mainLocalFile } from '../faults.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { inForce, type Layer, type LayerRule, lineOfRule, trustedLayers } from '../layers.ts';
import { type ParsedRule, parseRule } from '../rule.ts';
import type { Shape } from './shape.ts';

export interface Surveyed extends LayerRule, ParsedRule {
  /** Set if the record holds it: the items that want it. */
  items?: string[];
  death?: Death;
  /** Filled in when it is first compared with another rule. */
  shape?: Shape;
}

/** What every check starts from, worked out once. */
export interface Survey {
  snapshot: Snapshot;
  layers: Layer[];
  /** The main checkout's local file, the only one that we change. */
  local?: Layer;
  /** Every rule of every layer. */
  written: Surveyed[];
  /** Those of a file that Claude Code reads, and that can match. */
  live: Surveyed[];
  dead: Surveyed[];
}

/** The layers of a run from the top of this checkout, and any more in the current folder. */
function layersOf(snapshot: Snapshot): Layer[] {
  const starts = new Set([snapshot.checkout, snapshot.cwd]);
  const layers = [...starts].flatMap((cwd) => trustedLayers(snapshot, cwd));
  return layers.filter(({ file }, index) => layers.findIndex((other) => other.file === file) === index);
}

export function surveyOf(snapshot: Snapshot): Survey {
  const layers = layersOf(snapshot);
  const local = layers.find(({ file }) => file === mainLocalFile(snapshot));
  const recorded = new Map(
    snapshot.record.entries
      .filter(({ file, kind }) => file === LOCAL_SETTINGS && kind === 'element')
      .map(({ path, value, items }) => [`${path[1]} ${value}`, items]),
  );
  const written = layers.flatMap(({ rules }) =>
    rules.map(({ text, list, index, layer }): Surveyed => {
      const { tool, specifier, malformed } = parseRule(text, list);
      const items = layer === local && recorded.size > 0 ? recorded.get(`${list} ${text}`) : undefined;
      const rule: Surveyed = {
        text,
        list,
        index,
        layer,
        tool,
        specifier,
        malformed,
        items,
        death: undefined,
        shape: undefined,
      };
      if (!items) rule.death = deathOf(rule, rule, snapshot);
      return rule;
    }),
  );
  const read = written.filter(inForce);
  const live = read.filter(({ death, malformed }) => !death && !malformed);
  return { snapshot, layers, local, written, live, dead: read.filter(({ death }) => death) };
}

export const findingAt = (rule: LayerRule, code: Code, detail: string, remedy: string): Finding => ({
  code,
  name: rule.text,
  detail,
  remedy,
  file: rule.layer.file,
  line: lineOfRule(rule),
});

export const PRUNE = '`git setup-cli claude --prune`';

/** Whether `--prune` may touch it at all. */
export const isPrunable = ({ list, layer, items }: Surveyed, { local }: Survey): boolean =>
  list === 'allow' && layer === local && !items;

/** How to be rid of a rule, as the rest of a sentence. Deleting a recorded one by hand would only be drift. */
export function removing(rule: Surveyed, survey: Survey, pruned = true): string {
  const [id] = rule.items ?? [];
  if (id?.startsWith('policy:'))
    return `take it out of the policy file and run \`git setup-cli claude ${flagOf({ id })}\``;
  if (id) return `run \`git setup-cli claude ${flagOf({ id })} --undo\``;
  return pruned && isPrunable(rule, survey) ? `run ${PRUNE}` : 'remove it';
}

/** A rule and its place, for a sentence about another rule. */
export const cite = (rule: LayerRule, from: LayerRule): string =>
  `${rule.text} (line ${lineOfRule(rule)}${rule.layer === from.layer ? '' : ` of the ${rule.layer.scope} settings`})`;

/** `--repair` runs in the main checkout, where a worktree's own files are not read. */
export const seenFromRoot = ({ scope, file }: Layer, { root }: Snapshot): boolean =>
  scope === 'user' || scope === 'managed' || dirname(dirname(file)) === root;
