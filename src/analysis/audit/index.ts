import { join } from 'node:path';
import { distinct } from '../../basics/collections.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { type Audited, isInProject } from './audited.ts';
import { deadAllows, type Gap, gapFindings, gapsOf } from './gaps.ts';
import { lookalikes } from './lookalike.ts';
import { unprotectedScripts } from './protection.ts';
import { redundantRules } from './redundant.ts';
import { repairsFor } from './repair.ts';
import { scriptGrants } from './script-grants.ts';
import { savedSecrets } from './secrets.ts';
import { settingFindings } from './settings.ts';
import { shadowedRules, shadowFindings } from './shadowed.ts';
import { skippedFiles } from './skipped.ts';
import { secretsAmong, unsafeGrants, unsafeIn } from './unsafe.ts';
import { commandFor } from './wording.ts';

function gapsWithRemedies(audited: Audited): Finding[] {
  const { snapshot, targets } = audited;
  const gaps = gapsOf(audited);
  const repairs = repairsFor(gaps, audited);
  // `--repair` runs at the root, where the files of a subfolder or a worktree are not read.
  const isSeen = ({ rule }: Gap): boolean =>
    snapshot.cwd === snapshot.root || !isInProject(rule) || targets.has(rule.file);
  const canRepair = (gap: Gap, repair = repairs.get(gap)): boolean =>
    isSeen(gap) && repair !== undefined && 'rules' in repair && !repair.needsTrackedFile;
  return gapFindings(gaps, audited, (gap) => (canRepair(gap) ? `, or run ${commandFor(audited, '--repair')}` : ''));
}

async function findingsIn(audited: Audited): Promise<Finding[]> {
  const { config, ours } = audited;
  // Our own asks and denies can be at fault only beside other rules, so what they mean is not worked out.
  if (config.rules.every((rule) => rule.effect !== 'allow' && ours.ofRule(rule)))
    return [...(await savedSecrets(secretsAmong(config.rules), audited)), ...(await settingFindings(audited))];
  const unsafe = unsafeIn(audited);
  const grants = scriptGrants(audited);
  const shadowed = shadowedRules(audited);
  // An allow that never wins hands nothing over.
  const beaten = new Set(shadowed.map(({ rule }) => `${rule.file} ${rule.line()} ${rule.text}`));
  const canWin = ({ file, line, name }: Finding): boolean => !beaten.has(`${file} ${line} ${name}`);
  return [
    ...(await savedSecrets(unsafe.secret, audited)),
    ...unprotectedScripts(grants, audited).filter(canWin),
    ...(await settingFindings(audited)),
    ...unsafeGrants(unsafe, audited).filter(canWin),
    ...lookalikes(grants, audited),
    ...gapsWithRemedies(audited),
    ...deadAllows(audited),
    ...shadowFindings(shadowed, audited),
    ...redundantRules(audited, unsafe),
  ];
}

/** The worktrees in which the CLI has saved a personal file of their own. */
const worktreesWithFiles = ({ targets }: WrittenCli, { worktrees, root, checkout, disk }: Snapshot): string[] =>
  worktrees.filter(
    (top) =>
      top !== root && top !== checkout && targets.some(({ file, personal }) => personal && disk.stat(join(top, file))),
  );

/** All that is wrong with what a run from here reads, or one from the top of this checkout or of another worktree. */
export async function audit(here: Audited, from: (top: string) => Audited): Promise<Finding[]> {
  const { cli, snapshot } = here;
  const top = from(snapshot.checkout);
  const others = [...(here === top ? [] : [here]), ...worktreesWithFiles(cli, snapshot).map(from)];
  const findings = await findingsIn(top);
  const skipped = [...skippedFiles(top, top), ...(here === top ? [] : skippedFiles(here, top))];
  const seen = new Set(top.config.files.flatMap(({ file, skipped }) => (skipped?.cause === 'unread' ? [] : file)));
  for (const other of others) {
    const isNew = ({ file, skipped }: Audited['config']['files'][0]): boolean =>
      !seen.has(file) && skipped?.cause !== 'unread' && (other === here || isPersonal(file, other));
    const fresh = new Set(other.config.files.filter(isNew).map(({ file }) => file));
    if (fresh.size === 0) continue;
    const isFresh = ({ file = '' }: Finding): boolean => fresh.has(file);
    findings.push(...(await findingsIn(other)).filter(isFresh));
    if (other !== here) skipped.push(...skippedFiles(other, other).filter(isFresh));
  }

  const own = [...cli.faults(snapshot), ...((await cli.traps?.(here.config, snapshot)) ?? [])];
  // A CLI knows its own causes and fixes best.
  const said = new Set(own.flatMap(({ code, file, line }) => [`${code} ${file}`, `${code} ${file} ${line}`]));
  return [
    ...own,
    // A file can have several keys that are not read.
    ...distinct(skipped, ({ code, file, line }) => `${code} ${file} ${code === 'not-read' ? line : ''}`).filter(
      ({ code, file, line }) => !said.has(code === 'not-read' ? `${code} ${file} ${line}` : `${code} ${file}`),
    ),
    ...findings.filter(({ code, file, line }) => !said.has(`${code} ${file} ${line}`)),
  ];
}

const isPersonal = (path: string, { cli, snapshot }: Audited): boolean =>
  cli.targets.some(({ file, personal }) => personal && path === join(snapshot.checkout, file));
