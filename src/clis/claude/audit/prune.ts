import type { Snapshot } from '../../../model/place.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { isSetAside } from '../match/set-aside.ts';
import { blanketOf } from './blanket.ts';
import { legacyPaths } from './keys.ts';
import { redundantIn } from './redundant.ts';
import { isPrunable, type Surveyed, surveyOf } from './survey.ts';
import { someOf, unsafeIn } from './unsafe.ts';

/** What can go from the main checkout's local file. Taking out an allow never loosens a verdict. */
export async function prune(snapshot: Snapshot): Promise<unknown> {
  const survey = surveyOf({ ...snapshot, cwd: snapshot.root });
  const unsafe = unsafeIn(survey);
  const covers = await redundantIn(survey, unsafe);

  function reasonToGo(rule: Surveyed): string | undefined {
    if (unsafe.secret.has(rule)) return 'holds a credential; rotate it';
    if (rule.death) return `never matches: ${rule.death.why}`;
    const withheld = unsafe.withheld.get(rule);
    if (withheld && !blanketOf(rule)) return `covers ${someOf(withheld)}`;
    const cover = covers.get(rule);
    if (!cover) return undefined;
    const where = cover.layer === rule.layer ? '' : ` in the ${cover.layer.scope} settings`;
    return `covered by ${cover.text}${where}${isSetAside(cover) ? '; in auto and plan mode, a classifier then decides' : ''}`;
  }

  const file = LOCAL_SETTINGS;
  const rules = survey.written.flatMap((rule) => {
    // It would take back part of the allows before it.
    const reason = isPrunable(rule, survey) && !rule.specifier?.startsWith('!') && reasonToGo(rule);
    return reason ? { file, path: ['permissions', 'allow'], index: rule.index, reason } : [];
  });
  const keys = survey.local ? legacyPaths(survey.local) : [];
  return [...rules, ...keys.map((path) => ({ file, path, reason: 'Claude Code does not read this key' }))];
}
