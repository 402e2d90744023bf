import { resolve } from 'node:path';
import type { GetManualChunk } from 'rollup';
import { MAIN_CLI } from '../../src/clis/index.ts';

/**
 * The files that the program is split into, so that a command reads only code that it may run. A part holds these
 * modules, and all that they import which no earlier part has. Rollup splits the rest by which imports reach it.
 */
const PARTS: Record<string, string[]> = {
  main: ['main'],
  // Nearly every command needs these, and one file loads faster than several.
  core: ['host/read', 'policy/item', `clis/${MAIN_CLI}/index`, 'engine/rules/rule-index', 'engine/blanket'],
  files: ['plan/file', 'plan/wanted', 'plan/scripts', 'plan/exclude'],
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
