import { isDeepStrictEqual } from 'node:util';
import { readJson } from '../../documents/json-read.ts';
import { valueAt } from '../../documents/json-value.ts';
import { hasBom } from '../../documents/raw.ts';
import { canRun, locate } from '../../engine/places.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { flagOf } from '../../policy/item.ts';
import { digest } from '../../text/digest.ts';
import { HOOK_FILE, HOOK_LIST, PROGRAM_FILE, RULES_FILE } from './files.ts';
import { nodeOf } from './handler.ts';
import { hooksSwitch, isTrusted, userDocument, userFile } from './settings.ts';

const SWITCHED_OFF = {
  code: 'guard-broken',
  name: 'disableAllHooks',
  detail: 'It makes Copilot skip our hook, so no rule holds.',
} as const;

function hookFileFaults(snapshot: Snapshot): Finding[] {
  const file = locate(snapshot, HOOK_FILE);
  const bytes = snapshot.disk.read(file);
  if (!bytes) return [];
  const { value, problem, lineOf } = readJson(bytes, file);
  const flaw = hasBom(bytes) ? { line: 1, cause: 'a byte order mark', fix: 'Save it as UTF-8 without one.' } : problem;
  if (flaw) {
    const detail = `It holds ${flaw.cause}, so Copilot skips the hook without a word.`;
    return [{ code: 'file-invalid', name: HOOK_FILE, detail, remedy: flaw.fix, file, line: flaw.line }];
  }
  if (valueAt(value, ['disableAllHooks']) !== true) return [];
  return [{ ...SWITCHED_OFF, remedy: 'Remove the key.', file, line: lineOf(['disableAllHooks']) }];
}

export function faults(snapshot: Snapshot): Finding[] {
  const off = hooksSwitch(snapshot, snapshot.root);
  const remedy = 'Remove the key, or set it to false in .github/copilot/settings.local.json.';
  return [...hookFileFaults(snapshot), ...(off ? [{ ...SWITCHED_OFF, remedy, ...off }] : [])];
}

/** Each reason why the recorded hook cannot do its work, as a file and what is wrong with it. */
function breakages(snapshot: Snapshot): [file: string, detail: string][] {
  const { disk, record } = snapshot;
  const recorded = (name: string): unknown[] =>
    record.entries.filter(({ file }) => file === name).map(({ value }) => value);
  const [hookFile, program, rulesFile] = [
    locate(snapshot, HOOK_FILE),
    locate(snapshot, PROGRAM_FILE),
    locate(snapshot, RULES_FILE),
  ];
  const [hookBytes, programBytes, rulesBytes] = [hookFile, program, rulesFile].map((file) => disk.read(file));
  const hooks = readJson(hookBytes ?? Buffer.alloc(0), hookFile);
  const handlers = [valueAt(hooks.value, HOOK_LIST) ?? []].flat();
  const ours = handlers.filter((handler) => recorded(HOOK_FILE).some((value) => isDeepStrictEqual(value, handler)));

  const found: [string, string][] = [];
  if (ours.length === 0 && !hooks.problem) found.push([hookFile, 'Our hook is gone or was edited, so no rule holds.']);
  for (const node of ours.map(nodeOf)) {
    if (!canRun(node, snapshot))
      found.push([hookFile, `The hook needs ${node}, which cannot be run, so every call prompts.`]);
  }
  if (!programBytes) found.push([program, "The hook's program is missing, so every call prompts."]);
  else if (!recorded(PROGRAM_FILE).includes(digest(programBytes)))
    found.push([program, "The hook's program was altered."]);
  if (!rulesBytes || readJson(rulesBytes, rulesFile).value === undefined) {
    found.push([rulesFile, 'The hook cannot read its rules, so every call prompts.']);
  }
  return found;
}

export async function audit(snapshot: Snapshot): Promise<Finding[]> {
  if (!snapshot.record.entries.some(({ file }) => file === HOOK_FILE)) return [];
  const items = snapshot.record.items.filter(({ cli }) => cli === 'copilot');
  const remedy = `Run \`git setup-cli copilot ${items.map(flagOf).join(' ')}\`. If that file is damaged, delete it first.`;
  const findings = breakages(snapshot).map(
    ([file, detail]): Finding => ({ code: 'guard-broken', name: 'the Copilot hook', detail, remedy, file }),
  );
  if (!isTrusted(snapshot)) {
    const problem = userDocument(snapshot, 'config.json')?.problem;
    findings.push({
      code: 'not-trusted',
      name: snapshot.root,
      detail: problem
        ? `The list of trusted folders cannot be read: ${problem.cause}.`
        : "Copilot skips a repository's hooks without a word until you trust the folder, even with --yolo.",
      remedy:
        'Start copilot there and have it remember the folder, or add it to trustedFolders in that file. ' +
        '`git setup-cli run copilot` needs no trust.',
      file: userFile(snapshot, 'config.json'),
      line: problem?.line,
    });
  }
  return findings;
}
