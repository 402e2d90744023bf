import { join, relative, resolve, sep } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { valueAt } from '../../documents/json-value.ts';
import type { Json } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';

export interface Setting {
  value: Json;
  file: string;
}

/** Codex's configuration, as it sees it from one start folder. */
export interface Config {
  userFile: string;
  /** The user's folder, then each `.codex` from the top of the checkout down to the start folder. */
  folders: string[];
  trusted: boolean;
  faults: Finding[];
  /** A top-level key, from the last file that sets it. */
  setting(key: string): Setting | undefined;
}

export function readConfig({ env, home, cwd, checkout, root, disk, platform }: Snapshot): Config {
  const userFolder = resolve(cwd, env.CODEX_HOME || join(home, '.codex'));
  const steps = relative(checkout, cwd).split(sep).filter(Boolean);
  const below = steps[0] === '..' ? [] : steps.map((_, index) => join(checkout, ...steps.slice(0, index + 1)));
  const folders = [...new Set([userFolder, ...[checkout, ...below].map((folder) => join(folder, '.codex'))])];

  const faults: Finding[] = [];
  const layers = folders.map((folder) => {
    const file = join(folder, 'config.toml');
    try {
      return { file, table: parse(new TextDecoder().decode(disk.read(file)), { integersAsBigInt: true }) as Json };
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the message quotes the file, which may hold a secret.
      const detail = `${error.message.split('\n')[0]}. Codex does not start with it.`;
      const remedy = 'Correct the TOML there.';
      faults.push({ code: 'file-invalid', name: 'config.toml', detail, remedy, file, line: error.line });
      return { file, table: {} };
    }
  });

  // Only the exact path counts: not a parent, a link or a final slash. A worktree inherits from the main checkout.
  const fold = (path: string): string => (platform === 'win32' ? path.toLowerCase() : path);
  const projects = Object.entries(valueAt(layers[0]?.table, ['projects']) ?? {});
  const levelOf = (folder: string): Json | undefined =>
    valueAt(projects.find(([path]) => fold(path) === fold(folder))?.[1], ['trust_level']);
  const trusted = (levelOf(checkout) ?? levelOf(root)) === 'trusted';

  const setting = (key: string): Setting | undefined =>
    layers
      .flatMap(({ file, table }) => {
        const value = valueAt(table, [key]);
        return value === undefined ? [] : { value, file };
      })
      .at(-1);
  return { userFile: join(userFolder, 'config.toml'), folders, trusted, faults, setting };
}

export const MODEL_ANSWERS = "a model answers Codex's prompts in your place";

/** The setting by which a model, not the user, answers Codex's prompts. */
export function modelReviewer(config: Config): Setting | undefined {
  const reviewer = config.setting('approvals_reviewer');
  return reviewer?.value === 'user' ? undefined : reviewer;
}

/** The setting that keeps Codex from looking above its start folder for the repository's `.codex`. */
export function rootHider(config: Config): Setting | undefined {
  const markers = config.setting('project_root_markers');
  return Array.isArray(markers?.value) && !markers.value.includes('.git') ? markers : undefined;
}
