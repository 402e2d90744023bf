import { join } from 'node:path';
import type { Config, ConfigFile, NativeRule } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { readOnce } from '../common/read-once.ts';
import { fileOf } from '../common/settings-file.ts';
import { readConfig, type TomlConfig } from './config.ts';
import { type McpRule, mcpRulesIn } from './mcp.ts';
import { type ProfileEntry, readProfiles } from './profiles.ts';
import { readRules, type StarlarkRules } from './rules.ts';
import { type Sandbox, sandboxOf } from './sandbox.ts';
import { hookFiles, readSettingsOf } from './settings.ts';

export interface CodexConfig extends Config {
  toml: TomlConfig;
  sandbox: Sandbox;
  starlark: StarlarkRules;
  entries: ProfileEntry[];
  hosts: NativeRule[];
  mcp: McpRule[];
}

/** Files that look as if Codex would read them. */
function strayFiles({ folders }: TomlConfig, { disk }: Place): ConfigFile[] {
  return folders.flatMap(({ path, scope, worktreeCopy }) => {
    const inside = (folder: string, name: RegExp): string[] =>
      disk
        .list(folder)
        .flatMap((found) => (found.kind === 'file' && name.test(found.name) ? join(folder, found.name) : []));
    const unread =
      (why: string) =>
      (file: string): ConfigFile => ({ scope, file, skipped: { cause: 'unread', why } });
    const rules = join(path, 'rules');
    const misplaced = [
      ...inside(path, /\.rules$/),
      ...inside(rules, /\.(?:codexpolicy|star|starlark|rule)$/),
      ...disk.list(rules).flatMap(({ name, kind }) => (kind === 'folder' ? inside(join(rules, name), /\.rules$/) : [])),
    ];
    return worktreeCopy
      ? []
      : [
          ...misplaced.map(
            unread(`Codex reads only the files named *.rules that are directly in ${rules}. Move it there`),
          ),
          ...inside(path, /^config\.local\.toml$/).map(unread('Codex has no local file. Move its keys to config.toml')),
        ];
  });
}

export const read = readOnce((place, { trusted, mode }): CodexConfig => {
  const toml = readConfig(place, trusted);
  const sandbox = sandboxOf(toml, place, mode);
  const starlark = readRules(place, toml);
  const profiles = readProfiles(toml, sandbox, place);
  const hooks = hookFiles(toml, place);
  const mcp = toml.layers.flatMap((layer) => mcpRulesIn(layer, toml));
  const byTrust = toml.trust
    ? `the default for a folder that is ${toml.trust}`
    : 'the default until you trust the folder';
  return {
    cli: 'codex',
    place,
    files: [
      ...[...toml.layers, ...(toml.requirements ? [toml.requirements] : []), ...hooks, ...starlark.files].map(fileOf),
      ...strayFiles(toml, place),
    ],
    rules: [...starlark.commands, ...starlark.hosts, ...profiles.rules, ...mcp],
    settings: [...readSettingsOf(toml, hooks, sandbox, place), ...profiles.settings, ...starlark.settings],
    trusted: toml.trusted,
    distrusted: !toml.trusted && toml.trust === 'untrusted',
    mode: {
      name: `${sandbox.kind}, ${sandbox.approval}`,
      source: mode ? 'from --mode' : sandbox.chosen ? `from ${sandbox.chosen.file}` : byTrust,
    },
    toml,
    sandbox: { ...sandbox, paths: [...sandbox.paths, ...profiles.entries] },
    starlark,
    entries: profiles.entries,
    hosts: [...starlark.hosts, ...profiles.rules.filter(({ meaning }) => meaning[0]?.tool === 'fetch')],
    mcp,
  };
});
