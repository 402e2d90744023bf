import { join, relative, sep } from 'node:path';
import { type Finding, findingAt } from '../../model/finding.ts';
import type { Disk } from '../../model/place.ts';
import { HOOKS } from '../../policy/item.ts';
import { shellQuote } from '../../text/quote.ts';
import type { Audited } from './audited.ts';
import type { ScriptGrant } from './script-grants.ts';
import { commandFor } from './wording.ts';

/** Files that a relative grant would run after a `cd`. Ignored folders count: a dependency could bring one. */
export function lookalikes(grants: ScriptGrant[], audited: Audited): Finding[] {
  const { disk, platform, record, root, worktrees } = audited.snapshot;
  const isHooked = record.items.some(({ cli, id }) => cli === audited.cli.name && id === HOOKS);
  const guarded = new Set(isHooked ? Object.keys(record.scripts) : []);
  const open = grants.filter(({ script, relative }) => relative && !script.includes('*') && !guarded.has(script));
  if (open.length === 0) return [];
  const fold = (name: string): string => (platform === 'linux' ? name : name.toLowerCase());
  const tree = treeOf(open, fold);
  const findings: Finding[] = [];

  /** Follows the names of granted paths only, so the work does not grow with the number of grants. */
  function look(top: string, folder: string, entries: Entries, names: Tree): void {
    for (const { name, kind } of entries) {
      const next = names.get(fold(name));
      if (!next) continue;
      const path = folder + sep + name;
      if (next.grant && kind !== 'folder') findings.push(finding(next.grant, top, path));
      if (next.below.size > 0) look(top, path, disk.list(path), next.below);
    }
  }

  function finding({ rule, script }: ScriptGrant, top: string, path: string): Finding {
    const detail = `After \`cd ${shellQuote(relative(root, top))}\`, ${rule.text} runs this file with no prompt.`;
    const other = Object.hasOwn(record.scripts, script)
      ? `run ${commandFor(audited, '--hooks')}`
      : 'grant the script by its absolute path';
    return {
      ...findingAt(rule, 'helper-lookalike', detail, `Remove or rename the file, or ${other}.`),
      name: relative(root, path),
    };
  }

  const tops = new Set(worktrees);
  const folders = [...worktrees];
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    const entries = disk.list(folder);
    if (!tops.has(folder)) look(folder, folder, entries, tree);
    for (const { name, kind } of entries) {
      if (kind === 'folder' && name !== '.git' && !tops.has(join(folder, name))) folders.push(join(folder, name));
    }
  }
  return findings;
}

type Entries = ReturnType<Disk['list']>;
type Tree = Map<string, { grant?: ScriptGrant; below: Tree }>;

function treeOf(grants: ScriptGrant[], fold: (path: string) => string): Tree {
  const top = { below: new Map() as Tree };
  for (const grant of grants) {
    let node: { grant?: ScriptGrant; below: Tree } = top;
    for (const name of fold(grant.script).split('/')) {
      const next = node.below.get(name) ?? { below: new Map() };
      node.below.set(name, next);
      node = next;
    }
    node.grant = grant;
  }
  return top.below;
}
