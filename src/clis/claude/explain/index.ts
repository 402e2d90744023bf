import type { Call } from '../../../model/call.ts';
import type { Place } from '../../../model/place.ts';
import type { Mode } from '../../../model/policy.ts';
import { shortPath } from '../../../text/path.ts';
import { holdsSecret } from '../../../text/secrets.ts';
import type { Explanation } from '../../cli.ts';
import { type Layer, type LayerOptions, lineOfRule, readLayers } from '../layers.ts';
import { contextOf } from '../match/context.ts';
import { decide } from '../match/decide.ts';
import { modeOf } from '../read/mode.ts';
import { type Case, decideWith, inAutoMode, notesOn } from './notes.ts';

/** A command can need a rule for itself and one for each of several files. */
const MAX_ROUNDS = 4;

/** Only rules that have been tried: with all of them, the verdict is allow. */
function suggestionsFor(known: Case): string[] {
  const { cwd } = known.context.place;
  const layer: Layer = {
    scope: 'local',
    file: '',
    anchor: cwd,
    document: { value: undefined, lineOf: () => 1 },
    rules: [],
  };
  const grants = new Set<string>();
  let { outcome } = known;
  for (let round = 0; round < MAX_ROUNDS && outcome.verdict !== 'allow'; round++) {
    const before = grants.size;
    for (const { grant } of outcome.parts) if (grant && !holdsSecret(grant)) grants.add(grant);
    if (grants.size === before) break;
    outcome = decideWith(
      known,
      [...grants].map((text, index) => ({ text, list: 'allow', index, layer })),
    );
  }
  return outcome.verdict === 'allow' ? [...grants] : [];
}

export function explain(call: Call, place: Place, options: LayerOptions & { mode?: Mode }): Explanation {
  const layers = readLayers(place, options);
  // The file may hold the rule that decides, so any verdict would be a guess.
  for (const { unreadable } of layers) if (unreadable) throw unreadable;
  const show = ({ file }: Layer, line: number): string => `${shortPath(file, place)}:${line}`;
  const { mode, source, isUnset } = modeOf(options.mode, layers, show);
  const context = contextOf(layers, place, mode);
  const outcome = decide(call, context);
  const known: Case = { call, layers, context, outcome, root: place.checkout, show };
  return {
    verdict: outcome.verdict,
    mode,
    modeSource: source,
    parts: outcome.parts.map(({ text, verdict, rule, reason }) => ({
      text,
      verdict,
      rule: rule?.text ?? null,
      file: rule?.layer.file ?? null,
      line: rule ? lineOfRule(rule) : null,
      reason,
    })),
    notes: [...notesOn(known), ...(isUnset ? inAutoMode(known) : [])],
    suggestions: suggestionsFor(known),
  };
}
