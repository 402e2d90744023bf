import { resolve } from 'node:path';
import { Refusal } from '../../basics/errors.ts';
import { settingGaps } from '../../clis/common/outcomes.ts';
import { settingsKindOf } from '../../clis/import/settings-kind.ts';
import { CLI_NAMES, loadSettingsFormat } from '../../clis/index.ts';
import type { Snapshot } from '../../model/place.ts';
import { namedBy, protectedRules, without } from '../../policy/except.ts';
import { type PolicyFile, readPolicyFile } from '../../policy/formats/index.ts';
import { PRESETS } from '../../policy/presets.ts';
import { digest } from '../../text/digest.ts';
import { absolute } from '../../text/path.ts';
import { extraFolder } from './folder.ts';
import { policyFileOf } from './options.ts';
import type { Rows } from './row-items.ts';

/** By a snapshot's bytes, as each CLI asks for the same file, and again with its exceptions. */
const parsed = new WeakMap<Buffer, Promise<PolicyFile>>();

async function readPolicy(id: string, snapshot: Snapshot): Promise<{ file: PolicyFile; source: string }> {
  const { checkout, root, home, disk } = snapshot;
  const path = resolve(checkout, policyFileOf(id) ?? '');
  const bytes = disk.read(path);
  if (!bytes) throw new Refusal(`the policy file ${path} does not exist.`, 'Correct the path.');
  const context = { presets: Object.keys(PRESETS), clis: CLI_NAMES, root, home, disk };
  const parse = async (): Promise<PolicyFile> => {
    const kind = settingsKindOf(path, bytes);
    if (!kind) return readPolicyFile(bytes, path, context, [loadSettingsFormat]);
    return (await import('../../clis/import/settings-as-policy.ts')).settingsAsPolicy(kind, path, bytes, snapshot);
  };
  const reading = parsed.get(bytes) ?? parse();
  parsed.set(bytes, reading);
  return { file: await reading, source: digest(bytes) };
}

export async function policyRows(id: string, snapshot: Snapshot): Promise<Rows> {
  const { file, source } = await readPolicy(id, snapshot);
  const { root } = snapshot;
  const tables = file.presets.flatMap((name) => PRESETS[name] ?? []);
  const presets = tables.flatMap((table) => table.rules());
  const except = file.except ?? [];
  const stray = except.find((text) => namedBy(text, presets).length === 0);
  if (stray !== undefined) {
    const cause = `${policyFileOf(id)}: the exception "${stray}" names no row of this file's presets.`;
    throw new Refusal(cause, 'Correct it, or remove it. To drop a rule of the file itself, delete that rule.');
  }
  const kept = without(presets, except);
  protectedRules(presets, kept, except);

  const isThere = (folder: string): boolean =>
    snapshot.disk.realpath(absolute(folder, root, snapshot.home)) !== undefined;
  const folders = file.directories.filter(isThere).map((folder) => extraFolder(folder, root, snapshot));
  const absent = file.directories.filter((folder) => !isThere(folder));
  return {
    presets: kept,
    own: file.rules,
    item: {
      id,
      policy: { rules: [], directories: folders.map(({ real }) => real), mode: file.mode },
      source,
      clis: file.clis,
      notEnforced: [...file.notEnforced, ...settingGaps({ directories: absent }, 'it does not exist here')],
      withheld: tables.find(({ withheld }) => withheld)?.withheld?.(),
      notes: [...file.notes, ...tables.flatMap(({ note }) => note ?? [])],
      cautions: folders.map(({ caution }) => caution),
    },
  };
}
