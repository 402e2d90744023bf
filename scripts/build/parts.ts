import { resolve } from 'node:path';
import { CLI_NAMES, MAIN_CLI } from '../../src/clis/index.ts';

const MAIN = `clis/${MAIN_CLI}`;

/**
 * The files that the program is split into, so that a command reads only code that it may run. A part holds these
 * modules, and all that they import which no earlier part has. Any other module that is imported on demand gets a part
 * of its own.
 */
const PARTS: Record<string, string[]> = {
  // What runs before git starts. The rest is loaded while git runs.
  core: [
    'main',
    'repo/read',
    'commands/apply',
    'commands/doctor',
    'commands/explain',
    `${MAIN}/index`,
    'text/wildcard',
  ],
  files: ['plan/file', 'plan/wanted', 'plan/scripts', 'plan/exclude'],
  plan: ['items/proposal', 'ui/plan-text', 'repo/write'],
  match: [`${MAIN}/match/rule-set`, `${MAIN}/match/set-aside`, 'policy/blanket'],
  doctor: ['doctor/examine', `${MAIN}/audit/index`, `${MAIN}/audit/prune`, `${MAIN}/audit/repair`],
  shell: ['shell/parse'],
  explain: [`${MAIN}/explain/index`],
  policy: ['items/policy-file'],
  toml: ['policy/formats/syntax-toml'],
  clis: CLI_NAMES.map((name) => `clis/${name}/index`),
};

export const groups: { name: string; test(id: string): boolean }[] = Object.entries(PARTS).map(([name, modules]) => ({
  name,
  test: (id) => modules.some((module) => resolve(id) === resolve(`src/${module}.ts`)),
}));
