import type { Call } from '../../../model/call.ts';
import type { Place } from '../../../model/place.ts';
import type { Mode } from '../../../model/policy.ts';
import { holdsSecret } from '../../../text/secrets.ts';
import type { Explanation } from '../../cli.ts';
import { type Case, caseOf, decideWith, hints } from '../hints/index.ts';
import { type Layer, type LayerOptions, lineOfRule } from '../layers.ts';
import { read } from '../read/index.ts';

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
  const config = read(place, options);
  const known = caseOf(config, call);
  const { outcome, context } = known;
  return {
    verdict: outcome.verdict,
    mode: context.mode,
    modeSource: config.mode.source,
    parts: outcome.parts.map(({ text, verdict, rule, reason }) => ({
      text,
      verdict,
      rule: rule?.text ?? null,
      file: rule?.layer.file ?? null,
      line: rule ? lineOfRule(rule) : null,
      reason,
    })),
    notes: hints(config, call),
    suggestions: suggestionsFor(known),
  };
}
