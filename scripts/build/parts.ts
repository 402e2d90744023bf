import { resolve } from 'node:path';
import type { GetManualChunk } from 'rollup';
import { MAIN_CLI } from '../../src/clis/index.ts';

/**
 * The files that the program is split into, so that a command reads only code that it may run. A part holds these
 * modules, and all that they import which no earlier part has. Rollup splits the rest by which imports reach it.
 */
const PARTS: Record<string, string[]> = {
  // Nearly every command needs these, and one file loads faster than several.
  core: ['host/read', 'policy/item', `clis/${MAIN_CLI}/index`, 'engine/rules/rule-index'],
  files: ['plan/file', 'plan/wanted', 'plan/scripts', 'plan/exclude'],
};

/** Large code that many modules import and few commands run. It is kept out of its importers' parts. */
const APART: Record<string, RegExp> = {
  shell: /node_modules.unbash|src.engine.shell/,
  effects: /src.engine.(?:effects|programs|actions.(?!table))/,
  matcher: new RegExp(`src.clis.${MAIN_CLI}.match.(?![a-z]+-pattern)`),
  digest: /src.text.digest/,
  re2js: /node_modules.re2js/,
  yaml: /node_modules.js-yaml/,
};

const partApart = (module: string): string | undefined => Object.keys(APART).find((part) => APART[part]?.test(module));

const partByModule = new Map<string, string>();

export const commandPartOf: GetManualChunk = (id, { getModuleIds, getModuleInfo }) => {
  const claim = (module: string, part: string): void => {
    if (partByModule.has(module)) return;
    partByModule.set(module, partApart(module) ?? part);
    for (const imported of getModuleInfo(module)?.importedIds ?? []) claim(imported, part);
  };
  if (partByModule.size === 0) {
    claim(resolve('src/main.ts'), 'main');
    // What those parts import is one of its own, or they and their importers would form a cycle.
    for (const module of getModuleIds()) if (partApart(module)) claim(module, 'base');
    for (const [part, modules] of Object.entries(PARTS))
      for (const module of modules) claim(resolve(`src/${module}.ts`), part);
  }
  return partByModule.get(id);
};

/** What most calls do not need. All else that the hook imports without passing through these is its main part. */
const HOOK_APART: Record<string, RegExp> = {
  secrets: /src.text.secrets/,
  digest: /src.text.digest/,
  re2js: /node_modules.re2js|src.engine.judge.regex/,
  json: /node_modules.jsonc-parser|src.documents.(?:json-read|json-tree|raw)|src.clis.common.settings-file/,
  toml: /node_modules.smol-toml/,
  ...Object.fromEntries(
    ['codex', 'gemini', 'opencode', 'qwen'].map((cli) => [cli, new RegExp(`src.clis.${cli}.(?!hook|files)`)]),
  ),
};

const hookMain = new Set([resolve('src/hook/respond.ts')]);

export const hookPartOf: GetManualChunk = (id, { getModuleInfo }) => {
  const apart = (module: string): string | undefined =>
    Object.keys(HOOK_APART).find((part) => HOOK_APART[part]?.test(module));
  for (const module of hookMain.size === 1 ? hookMain : [])
    for (const imported of getModuleInfo(module)?.importedIds ?? []) if (!apart(imported)) hookMain.add(imported);
  return apart(id) ?? (hookMain.has(id) ? 'main' : 'rules');
};
