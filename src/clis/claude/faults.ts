import { dirname, join } from 'node:path';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { shellQuote } from '../../text/quote.ts';
import { findingOnKey } from '../common/settings-file.ts';
import { LOCAL_SETTINGS } from './files.ts';
import { type ClaudeLayer, needsTrust, setting, trustedLayers } from './layers.ts';

const MANAGED_ONLY = 'allowManagedPermissionRulesOnly';

const mainLocalFile = ({ root }: Snapshot): string => join(root, LOCAL_SETTINGS);

function fileFaults(layer: ClaudeLayer, snapshot: Snapshot): Finding[] {
  const { file, problem, unreadable } = layer;
  const findings: Finding[] = [];
  const report = (code: Finding['code'], detail: string, remedy: string, line = 1): void => {
    findings.push({ code, name: `${layer.scope} settings`, detail, remedy, file, line });
  };
  if (unreadable) report('file-unreadable', unreadable.message, unreadable.fix ?? 'Make it readable.');
  if (problem) {
    const detail = `Claude Code ignores the whole file, deny rules included, because of ${problem.cause}.`;
    report('file-invalid', detail, problem.fix, problem.line);
  }
  const skipped = 'so Claude Code ignores its allow rules until the folder is trusted.';
  const reason = needsTrust(layer, snapshot);
  if (reason === 'tracked') {
    const folder = dirname(dirname(file));
    const git = folder === snapshot.cwd ? 'git' : `git -C ${shellQuote(folder)}`;
    report('file-tracked', `The file is tracked by git, ${skipped}`, `Run \`${git} rm --cached ${LOCAL_SETTINGS}\`.`);
  }
  if (reason === 'symlink') {
    const link = snapshot.disk.stat(file)?.kind === 'link' ? 'The file' : 'Its .claude folder';
    report('file-tracked', `${link} is a symlink, ${skipped}`, 'Replace the link with a copy of what it points to.');
  }
  return findings;
}

/** Why Claude Code would ignore what is in the file that we write. */
export function faults(snapshot: Snapshot): Finding[] {
  const layers = trustedLayers(snapshot, snapshot.root);
  const target = layers.find(({ scope, file }) =>
    snapshot.scope === 'global' ? scope === 'user' : file === mainLocalFile(snapshot),
  );
  const findings = target ? fileFaults(target, snapshot) : [];
  const managed = setting(
    layers.filter(({ scope }) => scope === 'managed'),
    [MANAGED_ONLY],
  );
  if (managed?.value === true) {
    const detail = 'Managed settings make Claude Code ignore the rules of every other file.';
    const remedy = 'Ask your administrator to add the rules there, or to remove this key.';
    findings.push(findingOnKey(managed.layer, [MANAGED_ONLY], 'rule-void', detail, remedy));
  }
  return findings;
}
