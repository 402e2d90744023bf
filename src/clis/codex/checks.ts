import { extname, join } from 'node:path';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { type Config, MODEL_ANSWERS, modelReviewer, readConfig, rootHider } from './config.ts';
import { rulesProblem } from './starlark/check.ts';

/** Codex loads all rules files or none, so a mistake in any of them voids ours. It skips links. */
export function brokenRulesFiles({ folders }: Config, { disk }: Snapshot): Finding[] {
  return folders.flatMap((folder) =>
    disk.list(join(folder, 'rules')).flatMap(({ name, kind }): Finding[] => {
      const file = join(folder, 'rules', name);
      const bytes = kind === 'file' && extname(name) === '.rules' ? disk.read(file) : undefined;
      const problem = bytes && rulesProblem(bytes);
      if (!problem) return [];
      const detail = `${problem.cause}. One such mistake makes Codex drop every rule in every file.`;
      return [{ code: 'file-invalid', name, detail, remedy: problem.fix, file, line: problem.line }];
    }),
  );
}

export function faults(snapshot: Snapshot): Finding[] {
  const config = readConfig(snapshot);
  return [...config.faults, ...brokenRulesFiles(config, snapshot)];
}

export async function audit(snapshot: Snapshot): Promise<Finding[]> {
  const ours = snapshot.record.entries.filter(({ cli }) => cli === 'codex');
  if (ours.length === 0) return [];
  const config = readConfig(snapshot);
  const findings: Finding[] = [];
  if (!config.trusted && config.faults.length === 0) {
    const table = `[projects.${JSON.stringify(snapshot.root)}]`;
    findings.push({
      code: 'not-trusted',
      name: snapshot.root,
      detail: 'Codex reads .codex/rules only in a trusted folder. Trust in a parent folder does not count.',
      remedy: `Start codex there and trust the folder, or set trust_level = "trusted" under ${table} in that file.`,
      file: config.userFile,
    });
  }
  const reviewer = modelReviewer(config);
  if (reviewer && ours.some(({ value }) => String(value).endsWith('decision="prompt")'))) {
    findings.push({
      code: 'rule-void',
      name: 'approvals_reviewer',
      detail: `With it, ${MODEL_ANSWERS}, so our asks never reach you. Our denies still hold.`,
      remedy: 'Remove the key, or set it to "user".',
      file: reviewer.file,
    });
  }
  const markers = rootHider(config);
  if (markers) {
    findings.push({
      code: 'rule-void',
      name: 'project_root_markers',
      detail: 'Without ".git" in it, Codex can miss our rules when it starts in a subdirectory.',
      remedy: 'Add ".git" to the list.',
      file: markers.file,
    });
  }
  return findings;
}
