import type { Finding } from '../../../model/finding.ts';
import type { Snapshot } from '../../../model/place.ts';
import { fileFaults } from '../faults.ts';
import { guardFindings } from '../guard/check.ts';
import { blanketGrants } from './blanket.ts';
import { stopperOf } from './cover.ts';
import { deadAllows, gapFindings } from './gaps.ts';
import { legacyKeys, riskyModes } from './keys.ts';
import { lookalikes } from './lookalike.ts';
import { unprotectedScripts } from './protection.ts';
import { redundantRules } from './redundant.ts';
import { scriptGrants } from './script-grants.ts';
import { savedSecrets } from './secret.ts';
import { shadowedAllows } from './shadowed.ts';
import { surveyOf } from './survey.ts';
import { unsafeIn, withheldGrants } from './unsafe.ts';

/** All that is wrong in every layer, apart from what `faults` says of the main checkout's local file. */
export async function audit(snapshot: Snapshot): Promise<Finding[]> {
  const survey = surveyOf(snapshot);
  const unsafe = unsafeIn(survey);
  const stopper = stopperOf(survey);
  const grants = scriptGrants(survey);
  return [
    ...survey.layers.flatMap((layer) => (layer === survey.local ? [] : fileFaults(layer, snapshot))),
    ...(await savedSecrets(survey, unsafe)),
    ...unprotectedScripts(survey, grants),
    ...(await guardFindings(snapshot)),
    ...riskyModes(survey),
    ...blanketGrants(survey),
    ...withheldGrants(survey, unsafe),
    ...lookalikes(survey, grants),
    ...gapFindings(survey, stopper),
    ...deadAllows(survey),
    ...shadowedAllows(survey, stopper),
    ...(await redundantRules(survey, unsafe)),
    ...legacyKeys(survey),
  ];
}
