import { auditedOf } from '../../../src/analysis/audit/audited.ts';
import { audit } from '../../../src/analysis/audit/index.ts';
import { loadCli } from '../../../src/clis/index.ts';
import { statusOf } from '../../../src/model/finding.ts';
import { snapshotOf } from '../../support/memory.ts';

export const SHARED = '.claude/settings.json';
export const USER = '/home/me/.claude/settings.json';
export const MANAGED = '/etc/claude-code/managed-settings.json';

/** Made up, and put together here so that no scanner takes it for a leak. */
export const SECRET = ['hun', 'ter2'].join('');

export const rules = (permissions) => ({ permissions });

export async function findingsOf(files, { cli: name = 'claude', ...options } = {}) {
  const [cli, snapshot] = [await loadCli(name), snapshotOf(files, options)];
  return audit(auditedOf(cli, snapshot), (top) => auditedOf(cli, { ...snapshot, cwd: top, checkout: top }));
}

export const codesOf = async (files, options) =>
  (await findingsOf(files, options))
    .filter((finding) => statusOf(finding) !== 'ok')
    .map(({ code }) => code)
    .sort();
