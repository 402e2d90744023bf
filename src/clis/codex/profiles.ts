import { join } from 'node:path';
import { isObject, membersOf, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { NativeRule, Setting, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import type { Rule } from '../../model/rule.ts';
import { namesOf } from '../../text/glob.ts';
import { absolute, within } from '../../text/path.ts';
import { globQuote } from '../../text/quote.ts';
import { type Layer, sourceIn } from '../common/settings-file.ts';
import type { TomlConfig } from './config.ts';
import { noProxy } from './rules.ts';
import type { PathAccess, Sandbox } from './sandbox.ts';
import { folderSetting, isSelected, overruled } from './settings.ts';

/** One entry under `[permissions.NAME.filesystem]`. */
export interface ProfileEntry extends PathAccess {
  keys: string[];
  /** As written, where it follows the start folder. */
  relative?: string;
}

function entriesIn(layer: Layer, { cwd, home, env }: Place): ProfileEntry[] {
  const tops = {
    ':root': '/',
    ':workspace_roots': cwd,
    ':project_roots': cwd,
    ':slash_tmp': '/tmp',
    ':tmpdir': env.TMPDIR ?? null,
  };
  return membersOf(valueAt(layer.value, ['permissions'])).flatMap(([profile, settings]) =>
    membersOf(valueAt(settings, ['filesystem'])).flatMap(([key, value]) => {
      const top = key.startsWith(':') ? valueAt(tops, [key]) : absolute(key, cwd, home);
      return (isObject(value) ? Object.entries(value) : [['', value] as const]).flatMap(
        ([name, given]): ProfileEntry[] => {
          const access = given === 'none' ? 'deny' : given;
          if (typeof top !== 'string' || (access !== 'read' && access !== 'write' && access !== 'deny')) return [];
          const keys = ['permissions', profile, 'filesystem', key, ...(name ? [name] : [])];
          const path = join(top, name).replace(/[/\\]\*\*$/, '');
          return [{ keys, path, access, relative: key.endsWith('_roots') ? name : undefined }];
        },
      );
    }),
  );
}

/** A `deny` is a deny of reads and edits. Under `read`, an edit prompts. */
function ruleOf({ keys, path, access, relative }: ProfileEntry, layer: Layer, place: Place): NativeRule {
  const { home, checkout = place.cwd } = place;
  const effect = access === 'deny' ? 'deny' : 'ask';
  const [inRoot, atHome] = [within(checkout, path), within(home, path)];
  const [anchor, text] = relative
    ? (['start', within(place.cwd, path) ?? relative] as const)
    : inRoot !== undefined
      ? (['root', inRoot] as const)
      : atHome !== undefined
        ? (['home', atHome] as const)
        : (['disk', namesOf(path).join('/')] as const);
  const pattern = (access === 'deny' ? text : globQuote(text)) || '**';
  const tools = access === 'deny' ? (['read', 'edit'] as const) : (['edit'] as const);
  return {
    ...sourceIn(layer, keys),
    effect,
    text: `${keys
      .slice(3)
      .map((key) => JSON.stringify(key))
      .join('.')} = "${access}"`,
    meaning: tools.map((tool): Rule => ({ effect, tool, anchor, pattern })),
    precedence: access === 'deny' ? 2 : 1,
  };
}

export interface Profiles {
  /** Those that are in force. */
  entries: ProfileEntry[];
  rules: NativeRule[];
  settings: Setting[];
}

/** What the permission profiles say of paths and hosts. */
export function readProfiles(config: TomlConfig, sandbox: Sandbox, place: Place): Profiles {
  const found: Profiles = { entries: [], rules: [], settings: [] };
  for (const layer of config.layers) {
    const whyNot = (keys: string[]): Skipped | undefined => {
      if (layer.skipped) return layer.skipped;
      if (sandbox.profiles.includes(keys[1] ?? '')) return overruled(config, layer, keys);
      return {
        cause: 'overruled',
        why: `${sandbox.chosen?.file ?? 'the mode'} chooses another sandbox than this profile`,
      };
    };
    for (const entry of entriesIn(layer, place).filter(({ keys }) => isSelected(keys, layer, sandbox))) {
      const { keys, path, access } = entry;
      const skipped = whyNot(keys);
      // `":root" = "read"` opens the disk to reading. It holds nothing back.
      const isGrant = access === 'write' || (access === 'read' && keys[3] === ':root');
      const rule = isGrant ? undefined : { ...ruleOf(entry, layer, place), skipped };
      if (rule) found.rules.push(rule);
      else if (access === 'write')
        found.settings.push({
          ...folderSetting(layer, keys, keys.slice(3).join('/'), path, place),
          key: 'permissions.filesystem',
          skipped,
        });
      if (!skipped) found.entries.push({ ...entry, rule });
    }
    for (const { path, value: effect } of valuesAt(layer.value, 'permissions.*.network.domains.*')) {
      const host = path.at(-1) ?? '';
      if (!isSelected(path, layer, sandbox) || (effect !== 'allow' && effect !== 'deny')) continue;
      const hosts = host === '*' ? [''] : host.startsWith('**.') ? [host.slice(1), host.slice(3)] : [host];
      found.rules.push({
        ...sourceIn(layer, path, whyNot(path) ?? noProxy(config)),
        effect,
        text: `${JSON.stringify(host)} = "${effect}"`,
        meaning: hosts.map((pattern) => ({ effect, tool: 'fetch', pattern })),
        precedence: effect === 'deny' ? 2 : 0,
      });
    }
  }
  return found;
}
