import type { WrittenCli } from '../cli.ts';
import { audit, faults } from './checks.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { RULES_FILE, translate } from './translate.ts';

export const cli: WrittenCli = {
  name: 'codex',
  title: 'Codex',
  provedAgainst: ['0.177.4'],
  targets: [{ file: RULES_FILE, format: 'lines' }],
  noScriptGrants: 'Codex would run the script outside its sandbox, and the agent could edit it first',
  hook,
  translate,
  faults,
  audit,
  launch,
  proof: async () => (await import('./proof/index.ts')).proof,
};
