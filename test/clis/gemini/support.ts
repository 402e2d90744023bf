import { cli } from '../../../src/clis/gemini/index.ts';
import { snapshotOf } from '../../support/memory.ts';

export const [SETTINGS, POLICY] = ['.gemini/settings.json', '.gemini/setup-cli.toml'];
export const USER = '/home/me/.gemini';
export const OWN = `${USER}/policies/own.toml`;
export const TRUSTED = { [`${USER}/trustedFolders.json`]: { '/repo': 'TRUST_FOLDER' } };

export const toml = (fields) =>
  `[[rule]]\n${Object.entries({ toolName: 'run_shell_command', decision: 'deny', priority: 1, ...fields })
    .flatMap(([key, value]) => (value === undefined ? [] : `${key} = ${JSON.stringify(value)}\n`))
    .join('')}`;
export const table = (commandPrefix, decision, priority) => toml({ commandPrefix, decision, priority });

export const configOf = (files, place, options) => cli.read(snapshotOf({ ...TRUSTED, ...files }, place), options);
