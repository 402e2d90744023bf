import { groupBy } from '../../basics/collections.ts';
import type { Config, Setting } from '../../model/config.ts';
import { absolute, within } from '../../text/path.ts';
import { both, type Difference, type Direction } from './change.ts';
import { isInstalledPlugin, lossWith } from './guards.ts';
import { looserOptions } from './options.ts';

type Settings = Pick<Config, 'settings' | 'place'>;

const NOUNS: Record<Setting['kind'], string> = {
  mode: 'setting',
  sandbox: 'sandbox setting',
  folder: 'folder',
  hook: 'hook',
  'hooks-off': 'setting',
  'mcp-server': 'MCP server',
  'api-address': 'API address',
  program: 'program',
};

const aboutSetting = (setting: Setting, direction: Direction, what: string): Difference => ({
  direction,
  kind: 'setting',
  subject: `${setting.key}: ${setting.value}`,
  what,
  file: setting.file,
  line: setting.line(),
});

const levelsOf = (settings: Setting[] = []): number[] => settings.flatMap(({ looseness }) => looseness ?? []);

/** Above 0 if a value is looser than the other revision's under its key. Where that has several, `pick` takes one. */
function loosenessOver(
  { looseness = 0 }: Setting,
  others: Setting[] | undefined,
  pick: (...levels: number[]) => number,
): number {
  const levels = [...new Set(levelsOf(others))].filter((level) => level !== looseness);
  // With no other value there, it stands against the default, as each element of a list does.
  return looseness - (levels.length > 0 ? pick(...levels) : 0);
}

export function compareSettings(before: Settings, after: Settings): Difference[] {
  const [old, now] = both([before, after], ({ settings }) => settings.filter(({ skipped }) => !skipped));
  const [oldByKey, nowByKey] = [groupBy(old, ({ key }) => key), groupBy(now, ({ key }) => key)];
  const { cwd, home } = after.place;
  const folderOf = ({ value }: Setting): string => absolute(value, cwd, home);

  function identity(setting: Setting): string {
    const { kind, key, value, looseness, risk, blocks, file } = setting;
    // Where two files disagree on a key, it matters which says what.
    const isContested = [oldByKey, nowByKey].some((side) => new Set(levelsOf(side.get(key))).size > 1);
    const isModeName = kind === 'mode' && !/^(?:true|false|disable)$/.test(value);
    const what = kind === 'folder' ? folderOf(setting) : value;
    return JSON.stringify([kind, isModeName || key, what, looseness, risk !== undefined, blocks, isContested && file]);
  }
  function only(settings: Setting[], others: Setting[]): Setting[] {
    const known = new Set(others.map(identity));
    const folders = others.filter(({ kind }) => kind === 'folder');
    const isInside = (setting: Setting): boolean =>
      setting.kind === 'folder' &&
      setting.looseness === undefined &&
      folders.some((other) => other.key === setting.key && within(folderOf(other), folderOf(setting)) !== undefined);
    return settings.filter((setting) => !known.has(identity(setting)) && !isInside(setting));
  }
  const [added, removed] = [only(now, old), only(old, now)];

  const ofAdded = added.flatMap((setting) => {
    const step = setting.looseness === undefined ? 1 : loosenessOver(setting, oldByKey.get(setting.key), Math.min);
    const [previous] = removed.filter(({ key, looseness }) => key === setting.key && looseness !== setting.looseness);
    const what = previous
      ? `replaces ${previous.value}`
      : setting.looseness === undefined
        ? `is a new ${NOUNS[setting.kind]}`
        : 'is new';
    const risk = setting.risk ? `. It ${setting.risk}` : '';
    return step === 0 ? [] : aboutSetting(setting, step > 0 ? 'looser' : 'stricter', what + risk);
  });
  const ofRemoved = removed.flatMap((setting) => {
    const { key, value, looseness } = setting;
    const isReplaced = added.some((other) => other.key === key && other.looseness !== looseness);
    if (isReplaced && !isInstalledPlugin(setting)) return [];
    const why = after.settings.find((other) => other.key === key && other.value === value)?.skipped?.why;
    const loss = lossWith(setting);
    const what = why ? `is no longer in force, because ${why}` : `is gone${loss ? `, and ${loss}` : ''}`;
    if (loss) return { ...aboutSetting(setting, 'looser', what), unjudged: isInstalledPlugin(setting) };
    const step = looseness === undefined ? 1 : loosenessOver(setting, nowByKey.get(key), Math.max);
    return step === 0 ? [] : aboutSetting(setting, step > 0 ? 'stricter' : 'looser', what);
  });
  const oldByIdentity = groupBy(old, identity);
  const ofKept = now.flatMap((setting) => {
    const changed = oldByIdentity.get(identity(setting))?.map((earlier) => looserOptions(earlier, setting)) ?? [];
    if (!changed[0] || changed.some(({ length }) => length === 0)) return [];
    return { ...aboutSetting(setting, 'looser', `has changed in ${changed[0].join(', ')}`), unjudged: true };
  });
  return [...ofAdded, ...ofRemoved, ...ofKept];
}
