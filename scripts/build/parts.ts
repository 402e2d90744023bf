import { resolve } from 'node:path';
import type { GetManualChunk } from 'rollup';
import { CLI_NAMES, MAIN_CLI } from '../../src/clis/index.ts';

const MAIN = `clis/${MAIN_CLI}`;

/**
 * The files that the program is split into, so that a command reads only code that it may run. A part holds these
 * modules, and all that they import which no earlier part has. Any other module that is imported on demand gets a part
 * of its own.
 */
const PARTS: Record<string, string[]> = {
  // What runs before git starts. The rest is loaded while git runs.
  main: [
    'main',
    'host/read',
    'command-line/commands/apply',
    'command-line/commands/doctor',
    'command-line/commands/explain',
    `${MAIN}/index`,
    'text/wildcard',
  ],
  files: ['plan/file', 'plan/wanted', 'plan/scripts', 'plan/exclude'],
  plan: ['plan/items/proposal', 'command-line/ui/plan-text', 'host/write'],
  match: [`${MAIN}/match/rule-set`, `${MAIN}/match/set-aside`, 'engine/blanket'],
  doctor: ['plan/drift/examine', 'analysis/audit/prune'],
  shell: ['engine/shell/parse'],
  explain: ['analysis/explain/verdict', 'analysis/explain/index'],
  policy: ['plan/items/policy-file'],
  toml: ['policy/formats/syntax-toml'],
  clis: CLI_NAMES.map((name) => `clis/${name}/index`),
  diff: ['command-line/commands/diff'],
};

const partByModule = new Map<string, string>();

export const partOf: GetManualChunk = (id, { getModuleInfo }) => {
  const claim = (module: string, part: string): void => {
    if (partByModule.has(module)) return;
    partByModule.set(module, part);
    for (const imported of getModuleInfo(module)?.importedIds ?? []) claim(imported, part);
  };
  for (const [part, modules] of Object.entries(PARTS))
    for (const module of modules) claim(resolve(`src/${module}.ts`), part);
  return partByModule.get(id);
};
