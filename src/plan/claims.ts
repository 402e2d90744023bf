import { NotAttempted } from '../basics/errors.ts';
import { remembering } from '../basics/remembering.ts';
import { targetsOf, type WrittenCli } from '../clis/cli.ts';
import { identity } from '../documents/json.ts';
import { locate } from '../engine/places.ts';
import type { NativeRule } from '../model/config.ts';
import type { Entry } from '../model/entry.ts';
import type { Wanted } from '../model/outcome.ts';
import type { Snapshot } from '../model/place.ts';
import type { RecordedEntry } from '../model/record.ts';
import { flagOf, HOOKS } from '../policy/item.ts';
import { matchesWildcard } from '../text/wildcard.ts';
import { isSpelledOut, type Request } from './plan.ts';
import { recordedFor } from './record.ts';
import { entryKey, policyFor, type Translation } from './wanted.ts';

/** An entry that is recorded, or wanted in this run, or both. `entry.items` is who wants it after this run. */
export interface Claim {
  entry: RecordedEntry;
  recorded?: RecordedEntry;
  wanted?: Wanted;
  /** Its item is shown entry by entry, also in the short plan. */
  spelledOut?: boolean;
}

export const isLeaving = ({ entry }: Claim): boolean => entry.items.length === 0 && !entry.protects;

function claim(claims: Map<string, Claim>, cli: WrittenCli, id: string, wanted: Wanted): Claim {
  const { file, kind, path, value, rank, keepIfUserAdds, rule } = wanted;
  const key = entryKey(cli, wanted);
  const found = claims.get(key) ?? {
    entry: { cli: cli.name, file, kind, path, value, rank, keepIfUserAdds, items: [] },
  };
  if (!found.wanted) {
    claims.set(key, found);
    found.wanted = wanted;
  }
  const { entry, recorded } = found;
  if (!entry.items.includes(id)) {
    // In their old order, so that applying again leaves the record as it is. `>>> 0` puts a new one, at -1, last.
    const order = (item: string): number => (recorded?.items.indexOf(item) ?? -1) >>> 0;
    entry.items = entry.items.length === 0 ? [id] : [...entry.items, id].sort((a, b) => order(a) - order(b));
  }
  if (rule?.protects) entry.protects = { ...entry.protects, [id]: rule.protects };
  return found;
}

/** In any layer, and as if trusted: a grant that waits for trust is one question away from being in force. */
export const allowsAtRoot = (cli: WrittenCli, snapshot: Snapshot): NativeRule[] =>
  cli.read({ ...snapshot, cwd: snapshot.root }, { trusted: true }).rules.filter(({ effect }) => effect === 'allow');

/** A protection outlives its item while any allow entry that stays still names what it protects. */
function releaseProtections(claims: Claim[], { cli, unprune }: Request, snapshot: Snapshot): void {
  const orphaned = claims.filter(
    ({ entry: { protects, items } }) => protects && Object.keys(protects).some((id) => !items.includes(id)),
  );
  if (orphaned.length === 0) return;
  const name = (file: string, value: Entry['value']): string => `${file}\0${identity(value)}`;
  const leaving = new Set(claims.filter(isLeaving).map(({ entry }) => name(locate(snapshot, entry.file), entry.value)));
  const returning = unprune
    ? snapshot.record.pruned.flatMap(({ entries }) => entries.filter(({ kind }) => kind === 'element'))
    : [];
  // Only one copy leaves: a second is the user's.
  const staying = allowsAtRoot(cli, snapshot).filter(
    ({ file, address }) => !address || !leaving.delete(name(file, address.value)),
  );
  const text = [...staying.map(({ text }) => text), ...returning.map(({ value }) => String(value))]
    .join('\n')
    .replace(/\\+/g, '/');
  // Such as `.git-paw/*` and `*broker.sh`, but not a bare `*`, which names nothing.
  const wildcards = staying
    .flatMap(({ meaning }) => meaning)
    .flatMap(
      ({ tool, pattern }) => (tool === 'shell' && /^(?:\.\/)?(?=\S*\*)(?=\S*[./])(\S+)/.exec(pattern)?.[1]) || [],
    );
  const isNamed = (script: string): boolean =>
    text.includes(script) || wildcards.some((word) => matchesWildcard(word, script));
  const protectedBy = (id: string, { entry }: Claim): string[] =>
    (entry.items.includes(id) && entry.protects?.[id]) || [];
  for (const orphan of orphaned) {
    const { entry } = orphan;
    const needed = Object.entries(entry.protects ?? {}).filter(([id, scripts]) => {
      // Another item may want this entry for the script, or this item may now protect the script with other entries.
      const covered = new Set([
        ...entry.items.flatMap((other) => protectedBy(other, orphan)),
        ...claims.flatMap((other) => protectedBy(id, other)),
      ]);
      return entry.items.includes(id) || scripts.some((script) => !covered.has(script) && isNamed(script));
    });
    entry.protects = needed.length > 0 ? Object.fromEntries(needed) : undefined;
  }
}

/** Who wants each of this CLI's entries once the request is carried out. `translations` is by item id. */
export function claimsOf(request: Request, translations: Map<string, Translation>, snapshot: Snapshot): Claim[] {
  const { cli, undo } = request;
  const touched = new Set([...translations.keys(), ...undo]);
  const claims = new Map<string, Claim>();
  for (const recorded of snapshot.record.entries) {
    if (recorded.cli !== cli.name || recorded.hides) continue;
    const entry = { ...recorded, items: recorded.items.filter((id) => !touched.has(id)) };
    claims.set(entryKey(cli, recorded), { entry, recorded });
  }
  const spelledOut = new Set(request.apply.filter(isSpelledOut).map(({ id }) => id));
  const members = new Map<string, { id: string; claim: Claim }>();
  for (const [id, { entries }] of translations) {
    for (const wanted of entries) {
      const claimed = claim(claims, cli, id, wanted);
      claimed.spelledOut ||= spelledOut.has(id);
      if (wanted.kind !== 'member') continue;
      const key = identity([wanted.file, wanted.path]);
      const other = members.get(key);
      if (other && other.claim !== claimed) {
        const both = `${flagOf({ id: other.id })} and ${flagOf({ id })}`;
        throw new NotAttempted(`${both} set ${wanted.path.join('.')} to different values.`, 'Name only one of them.');
      }
      members.set(key, { id, claim: claimed });
    }
  }
  const all = [...claims.values()];
  releaseProtections(all, request, snapshot);
  return all;
}

/** Whether a recorded entry is one that its items could have written. A damaged record must not cost the user a rule. */
export function shapeTest(cli: WrittenCli, snapshot: Snapshot): (entry: RecordedEntry) => boolean {
  const targets = targetsOf(cli, snapshot);
  const testFor = remembering((id: string): ((entry: Entry) => boolean) => {
    if (id === HOOKS) return () => true;
    const item = recordedFor(cli, snapshot).find((item) => item.id === id);
    if (!item) return () => false;
    const where = { ...snapshot, root: item.root ?? snapshot.root };
    return cli.produces?.(policyFor(cli, item.policy, false).policy, where) ?? (() => true);
  });
  return (entry) => {
    const keys = targets.find(({ file }) => file === entry.file)?.keys;
    const inOurKeys = keys?.some((key) => `${entry.path.join('.')}.`.startsWith(`${key}.`)) ?? true;
    return inOurKeys && (entry.items.length === 0 || entry.items.some((id) => testFor(id)(entry)));
  };
}
