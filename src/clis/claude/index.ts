import type { WrittenCli } from '../cli.ts';
import { faults } from './audit/faults.ts';
import { LOCAL_SETTINGS, SHARED_SETTINGS } from './files.ts';

export const cli: WrittenCli = {
  name: 'claude',
  title: 'Claude Code',
  provedAgainst: ['2.1.358', '2.1.220'],
  targets: [{ file: LOCAL_SETTINGS, format: 'json', personal: true }],
  alsoReads: [SHARED_SETTINGS],
  translate: () => ({ entries: [], notEnforced: [], notes: [] }),
  faults,
  proof: async () => (await import('./proof/index.ts')).proof,
};
