import { distinct } from '../../../basics/collections.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Snapshot } from '../../../model/place.ts';
import { setting, trustedLayers } from '../layers.ts';

/** Each setting that keeps the guard from running when Claude Code starts in one of these folders. */
export function switchedOff(snapshot: Snapshot, folders: string[]): Finding[] {
  const findings = folders.flatMap((cwd) => {
    const layers = trustedLayers(snapshot, cwd);
    const managed = layers.filter(({ scope }) => scope === 'managed');
    const found = { disableAllHooks: layers, allowManagedHooksOnly: managed };
    return Object.entries(found).flatMap(([name, among]): Finding | [] => {
      const { value, layer } = setting(among, [name]) ?? {};
      if (value !== true || !layer) return [];
      return {
        code: 'guard-broken',
        name,
        detail: `${name} is on, so Claude Code would never run the guard.`,
        remedy: `Remove ${name} from that file, or do without --hooks.`,
        file: layer.file,
        line: layer.document.lineOf([name]),
      };
    });
  });
  return distinct(findings);
}
