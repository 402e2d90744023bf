import { groupBy } from '../basics/collections.ts';
import { MAX_FILE_BYTES } from '../basics/limits.ts';
import { remembering } from '../basics/remembering.ts';
import type { Entry, Json } from '../model/entry.ts';
import { type Draft, type Format, inRankOrder, type Placed, terminate, unterminate } from './draft.ts';
import { JSONC, readJson } from './json-read.ts';
import { type Child, insertion, keyOf, nodeAt, removal, sourceOf } from './json-splice.ts';
import { type Node, treeOf } from './json-tree.ts';
import { valueAt } from './json-value.ts';
import { lineEnding, rawOf, splice } from './raw.ts';

const KEPT_CHARACTERS = 4 * MAX_FILE_BYTES;

/** A plan asks about the same text several times, so the value is shared. Copy it before changing it. */
export const jsonOf = remembering(
  (raw: string): Json | undefined => readJson(Buffer.from(raw, 'latin1'), '', JSONC).value,
  KEPT_CHARACTERS,
);

/** Equal for equal values, in whatever order a CLI has rewritten their keys. */
export function identity(value: Json | undefined): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(identity)}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${identity(key)}:${identity(value[key])}`)}}`;
}

export const containerOf = ({ kind, path }: Entry): string[] => (kind === 'element' ? path : path.slice(0, -1));
const samePath = (a: string[], b: string[]): boolean => a.length === b.length && a.every((key, at) => key === b[at]);

const byContainer = (entries: readonly Placed[]): [path: string[], entries: Placed[]][] =>
  Array.from(groupBy(entries, (entry) => containerOf(entry).join('\0')).values(), (same) => [
    same[0] ? containerOf(same[0]) : [],
    same,
  ]);

/** The index of an entry among a container's children. Of two copies it gives the last. */
function positions(raw: string, container: Node, path: string[]): (entry: Entry) => number | undefined {
  let index: Map<string | undefined, number> | undefined;
  const names = (): (string | undefined)[] =>
    container.type === 'array'
      ? (valueAt(jsonOf(raw), path) as Json[]).map(identity)
      : container.children.map((child) => keyOf(raw, child));
  return (entry) => {
    index ??= new Map(names().map((name, position) => [name, position]));
    return index.get(entry.kind === 'element' ? identity(entry.value) : entry.path.at(-1));
  };
}

const replace = (node: Node, text: string) => ({ start: node.offset, end: node.end, text: rawOf(text) });

function addChildren({ raw, memory }: Draft, container: Node, path: string[], children: Child[]): Draft {
  const text = raw.slice(container.offset + 1, container.end - 1);
  const { blanks = [], containers = [] } = memory;
  const known = [...blanks.map((blank) => blank.path), ...containers].some((other) => samePath(other, path));
  return {
    raw: splice(raw, insertion(raw, container, children)),
    memory: known || text.trim() !== '' ? memory : { ...memory, blanks: [...blanks, { path, text }] },
  };
}

function addToContainer(draft: Draft, path: string[], entries: Placed[], ours: Placed[]): Draft {
  const { raw, memory } = draft;
  const tree = treeOf(raw);
  const container = nodeAt(raw, tree, path);
  if (container) {
    const positionOf = positions(raw, container, path);
    const replacing = entries.find((entry) => entry.kind === 'member' && positionOf(entry) !== undefined);
    const old = replacing && nodeAt(raw, tree, replacing.path);
    if (old) {
      const next = { raw: splice(raw, [replace(old, JSON.stringify(replacing.value))]), memory };
      const rest = entries.filter((entry) => entry !== replacing);
      return rest.length > 0 ? addToContainer(next, path, rest, ours) : next;
    }
    const children = inRankOrder(
      entries,
      ours.filter((entry) => samePath(containerOf(entry), path)),
      positionOf,
    ).map(({ entry: { kind, path, value }, before }) => ({
      key: kind === 'member' ? path.at(-1) : undefined,
      value,
      before: before !== undefined && before < container.children.length ? before : undefined,
    }));
    return addChildren(draft, container, path, children);
  }
  const later = ours.filter(({ rank }) => rank !== undefined && rank > (entries[0]?.rank ?? Infinity));
  return addToContainer(
    makeContainer(draft, path, entries[0]?.kind === 'element' ? [] : {}, later),
    path,
    entries,
    ours,
  );
}

/** It goes before the first neighbour that holds one of the `later` entries. */
function makeContainer(draft: Draft, path: string[], empty: Json, later: Placed[]): Draft {
  const parentPath = path.slice(0, -1);
  const parent = nodeAt(draft.raw, treeOf(draft.raw), parentPath);
  if (!parent && path.length > 0) return makeContainer(makeContainer(draft, parentPath, {}, later), path, empty, later);
  const laterKeys = new Set(
    later.flatMap((entry) =>
      samePath(entry.path.slice(0, parentPath.length), parentPath) ? entry.path[parentPath.length] : [],
    ),
  );
  const next = parent?.children.findIndex((child) => laterKeys.has(keyOf(draft.raw, child))) ?? -1;
  const ended = terminate(draft);
  const { raw, memory } = parent
    ? addChildren(draft, parent, parentPath, [{ key: path.at(-1), value: empty, before: next < 0 ? undefined : next }])
    : { raw: `${ended.raw}{}${lineEnding(draft.raw)}`, memory: ended.memory };
  const others = (memory.containers ?? []).filter((other) => !samePath(other, path));
  return { raw, memory: { ...memory, containers: [...others, path] } };
}

function removeFromContainer(raw: string, path: string[], entries: Placed[]): string {
  const tree = treeOf(raw);
  const container = nodeAt(raw, tree, path);
  if (!container) return raw;
  const positionOf = positions(raw, container, path);
  const gone = entries.flatMap((entry) => (entry.previous === undefined ? (positionOf(entry) ?? []) : []));
  const restored = entries.flatMap(({ path, previous }) => {
    const node = previous === undefined ? undefined : nodeAt(raw, tree, path);
    return node && previous !== undefined ? [replace(node, previous)] : [];
  });
  return splice(raw, [...removal(raw, container, new Set(gone)), ...restored]);
}

const isEmpty = (raw: string, node: Node): boolean => /^(\[\s*\]|\{\s*\})$/.test(raw.slice(node.offset, node.end));

/** Innermost first, so that a container that held only empty ones goes too. */
function tidy(draft: Draft): Draft {
  let { raw } = draft;
  let tree = treeOf(raw);
  const edit = (start: number, end: number, text = ''): void => update(splice(raw, [{ start, end, text }]));
  const update = (next: string): void => {
    [raw, tree] = [next, treeOf(next)];
  };
  const containers: string[][] = [];
  for (const path of (draft.memory.containers ?? []).toReversed()) {
    const node = nodeAt(raw, tree, path);
    const [property, parent] = [node?.parent, node?.parent?.parent];
    if (!node) continue;
    if (!isEmpty(raw, node)) containers.unshift(path);
    else if (!property || !parent) edit(node.offset, raw.slice(node.end).trim() ? node.end : raw.length);
    else update(splice(raw, removal(raw, parent, new Set([parent.children.indexOf(property) ?? -1]))));
  }
  const blanks = (draft.memory.blanks ?? []).filter(({ path, text }) => {
    const node = nodeAt(raw, tree, path);
    if (!node || !isEmpty(raw, node)) return node !== undefined;
    edit(node.offset + 1, node.end - 1, text);
    return false;
  });
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  const memory = { ...draft.memory, containers: unlessEmpty(containers), blanks: unlessEmpty(blanks) };
  return tree ? { raw, memory } : unterminate({ raw, memory });
}

export const json: Format = {
  holds(raw, canonical = (value) => value) {
    const root = jsonOf(raw);
    const name = (value: Json): string => (typeof value === 'string' ? canonical(value) : `\0${identity(value)}`);
    const namesIn = remembering((list: Json[]) => new Set(list.map(name)));
    return ({ kind, path, value }) => {
      const found = valueAt(root, path);
      if (kind === 'member') return identity(found) === identity(value);
      return Array.isArray(found) && namesIn(found).has(name(value));
    };
  },

  replaces(raw) {
    const root = jsonOf(raw);
    return ({ kind, path }) => {
      const node = kind === 'member' && valueAt(root, path) !== undefined && nodeAt(raw, treeOf(raw), path);
      return node ? sourceOf(raw, node) : undefined;
    };
  },

  add(draft, entries, ours) {
    const ranked = ours.filter(({ rank }) => rank !== undefined);
    const groups = byContainer(entries.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0)));
    return groups.reduce((next, [path, group]) => addToContainer(next, path, group, ranked), draft);
  },

  remove: ({ raw, memory }, entries) => ({
    raw: byContainer(entries).reduce((next, [path, group]) => removeFromContainer(next, path, group), raw),
    memory,
  }),

  tidy,
};
