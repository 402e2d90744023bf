import { audit } from '../../../src/clis/claude/audit/index.ts';
import { faults } from '../../../src/clis/claude/faults.ts';
import { snapshotOf } from '../../support/memory.ts';

export const SHARED = '.claude/settings.json';
export const USER = '/home/me/.claude/settings.json';
export const MANAGED = '/etc/claude-code/managed-settings.json';

/** Made up, and put together here so that no scanner takes it for a leak. */
export const SECRET = ['hun', 'ter2'].join('');

export const rules = (permissions) => ({ permissions });

export async function findingsOf(files, options) {
  const snapshot = snapshotOf(files, options);
  return [...faults(snapshot), ...(await audit(snapshot))];
}

export const codesOf = async (files, options) => (await findingsOf(files, options)).map(({ code }) => code).sort();
