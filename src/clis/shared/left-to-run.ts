import type { NotEnforced, Policy } from '../../model/policy.ts';

/** A policy's mode and extra folders, for a CLI whose repository files can hold neither. */
export function leftToRun({ mode, directories }: Policy, cli: string): NotEnforced[] {
  const reason = `this file holds no mode or extra folder; \`git setup-cli run ${cli} ITEM\` passes them for one run`;
  const asked = [...(mode ? [`mode ${mode}`] : []), ...directories.map((folder) => `directory ${folder}`)];
  return asked.map((rule) => ({ rule, reason }));
}
