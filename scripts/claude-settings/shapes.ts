import { KINDS, type Kind, kindOf, type Shape } from '../../src/clis/claude/validity/shape.ts';
import type { Json, JsonObject } from '../../src/model/entry.ts';
import type { Probe } from './oracle.ts';
import type { Schema } from './schema.ts';

/** Where a value goes: `wrap` builds what must stand around it at `path`. */
interface Site extends Omit<Probe, 'value'> {
  wrap?(value: Json): Json;
  /** How many levels above it took every value. */
  lenient: number;
}

/** Words that it takes, though its schema does not list them. */
const ALIASES = ['manual'];
const TEXTS = ['x', 'a.test', '/x', './x', 'https://a.test/', 'A_B', 'a'.repeat(40), 'a'.repeat(64), '@a/*'];
const PLAIN: Record<Kind, Json> = {
  string: 'x',
  number: 1,
  true: true,
  false: false,
  object: {},
  list: [],
  null: null,
};

const choicesOf = (schema: Schema): Schema[] => schema.anyOf?.flatMap(choicesOf) ?? (schema.not ? [] : [schema]);

/** A value that the schema accepts. */
function sampleOf(schema: Schema): Json {
  const [first = {}] = choicesOf(schema);
  const { type, minLength = 0, pattern = '', format, minimum, exclusiveMinimum, properties, required = [] } = first;
  const fixed = first.const ?? first.enum?.[0];
  if (fixed !== undefined) return fixed;
  if (type === 'boolean') return true;
  if (type === 'number' || type === 'integer') return Math.max(minimum ?? 1, (exclusiveMinimum ?? 0) + 1, 1);
  if (type === 'array') return first.minItems ? [sampleOf(first.items ?? {})] : [];
  if (type === 'object') return Object.fromEntries(required.map((key) => [key, sampleOf(properties?.[key] ?? {})]));
  const fits = (text: string): boolean =>
    text.length >= minLength && new RegExp(pattern).test(text) && (format !== 'uri' || URL.canParse(text));
  return TEXTS.find(fits) ?? 'x';
}

/** Each limit of a schema, with a value that breaks only that one. */
function limitsOf(schema: Schema): [Shape, Json][] {
  const { type, pattern, minLength, maxLength, minItems, minimum, exclusiveMinimum, maximum } = schema;
  const words = schema.enum ?? (typeof schema.const === 'string' ? [schema.const] : undefined);
  const isReal = (limit?: number): limit is number => limit !== undefined && Math.abs(limit) < Number.MAX_SAFE_INTEGER;
  const limits: (false | undefined | [Shape, Json])[] = [
    words && [{ words }, 'zzz'],
    pattern !== undefined && [{ pattern }, '? ?'],
    schema.format === 'uri' && [{ url: true }, 'nope'],
    minLength !== undefined && [{ shortest: minLength }, ''],
    maxLength !== undefined && [{ longest: maxLength }, 'a'.repeat(maxLength + 1)],
    minItems !== undefined && [{ shortest: minItems }, []],
    type === 'integer' && [{ whole: true }, Number(sampleOf(schema)) + 0.5],
    isReal(minimum) && [{ least: minimum }, minimum - 1],
    isReal(exclusiveMinimum) && [{ above: exclusiveMinimum }, exclusiveMinimum],
    isReal(maximum) && [{ most: maximum }, maximum + 1],
  ];
  return limits.filter((limit) => Array.isArray(limit));
}

const unlessEmpty = <T extends object>(value: T): T | undefined =>
  Object.values(value).some((member) => member !== undefined) ? value : undefined;

async function mapValues<A, B>(table: Record<string, A>, map: (value: A, key: string) => Promise<B | undefined>) {
  const pairs = await Promise.all(Object.entries(table).map(async ([key, value]) => [key, await map(value, key)]));
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined)) as Record<string, B>;
}

/** Keeps, of all that the schema says, only what the CLI drops a file for. */
export function learnSettings(
  settings: Schema,
  ask: (probe: Probe) => Promise<boolean>,
): Promise<Record<string, Shape>> {
  const drops = ({ path, slot, wrap }: Site, value: Json): Promise<boolean> =>
    ask({ path, slot, value: wrap ? wrap(value) : value });

  async function filter<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
    const kept = await Promise.all(items.map(test));
    return items.filter((_, index) => kept[index]);
  }

  const inside = (site: Site, around: (value: Json) => Json): Site => ({
    ...site,
    wrap: (value) => (site.wrap ? site.wrap(around(value)) : around(value)),
  });
  const isOpen = ({ slot, wrap }: Site): boolean => !slot && !wrap;

  async function objectShape(schema: Schema, site: Site, tag?: string): Promise<Shape> {
    const { additionalProperties: rest, propertyNames, required = [] } = schema;
    const base = sampleOf(schema) as JsonObject;
    const member = (key: string): Site =>
      isOpen(site) && required.length === 0
        ? { ...site, path: [...site.path, key] }
        : inside(site, (value) => ({ ...base, [key]: value }));
    const named = propertyNames?.enum && Object.fromEntries(propertyNames.enum.map((name) => [name, rest || {}]));
    const { [tag ?? '']: _, ...properties } = named ?? schema.properties ?? {};
    const isMap = !named && rest && Object.keys(rest).length > 0;
    const without = (key: string): Json => Object.fromEntries(Object.entries(base).filter(([name]) => name !== key));
    const [keys, needs, others] = await Promise.all([
      mapValues(properties, (property, key) => shapeOf(property, member(key))),
      filter(required, (key) => drops(site, without(key))),
      isMap
        ? shapeOf(rest, isOpen(site) ? { ...site, slot: 'map' } : member('entry'))
        : drops(member('unknownKey'), 'x').then((isClosed) => (isClosed ? { kinds: [] } : undefined)),
    ]);
    const free = others
      ? Object.fromEntries(Object.keys(named ?? schema.properties ?? {}).map((key) => [key, {}]))
      : {};
    return { keys: unlessEmpty({ ...free, ...keys }), needs: needs.length > 0 ? needs : undefined, others };
  }

  /** Objects that differ by one key, as hooks do by `type`. */
  async function taggedShape(objects: Schema[], site: Site): Promise<Shape> {
    const tagOf = ({ properties }: Schema, key: string): Json | undefined => properties?.[key]?.const;
    const key = Object.keys(objects[0]?.properties ?? {}).find((name) => objects.every((each) => tagOf(each, name)));
    if (!key) return {};
    const tags = Object.fromEntries(objects.map((schema) => [tagOf(schema, key), schema]));
    const base = sampleOf(objects[0] ?? {}) as JsonObject;
    const { [key]: _, ...untagged } = base;
    const [cases, tag, isNeeded] = await Promise.all([
      mapValues(tags, async (schema: Schema) => unlessEmpty(await objectShape(schema, site, key))),
      shapeOf(
        { enum: Object.keys(tags) },
        inside(site, (value) => ({ ...base, [key]: value })),
      ),
      drops(site, untagged),
    ]);
    return {
      keys: tag && { [key]: tag },
      needs: isNeeded ? [key] : undefined,
      by: unlessEmpty(cases) && { key, cases },
    };
  }

  async function shapeOf(schema: Schema, site: Site): Promise<Shape | undefined> {
    const choices = choicesOf(schema).filter((choice) => Object.keys(choice).length > 0);
    const ofKind = (kind: Kind): Schema[] => choices.filter((choice) => kindOf(sampleOf(choice)) === kind);
    const all = Object.keys(KINDS) as Kind[];
    const sample = (kind: Kind): Json => ofKind(kind).map(sampleOf)[0] ?? PLAIN[kind];
    const only = all.flatMap((kind) => (ofKind(kind).length === 1 ? ofKind(kind) : []));
    const [refused, limits] = await Promise.all([
      filter(all, (kind) => drops(site, sample(kind))),
      filter(only.flatMap(limitsOf), ([, value]) => drops(site, value)),
    ]);
    const unexplained = refused.filter((kind) => ofKind(kind).length > 0);
    if (unexplained.length > 0 || refused.length === all.length) {
      // A check that the schema does not show refuses our sample, so nothing below this can be told apart.
      console.warn(`Not covered in full: ${site.path.join('.')} ${JSON.stringify(site.wrap?.('HERE') ?? '')}`);
      const kinds = all.filter((kind) => unexplained.includes(kind) || !refused.includes(kind));
      return kinds.length > 0 ? { kinds } : undefined;
    }
    const shape: Shape = Object.assign({}, ...limits.map(([limit]) => limit));
    if (refused.length > 0) shape.kinds = all.filter((kind) => !refused.includes(kind));
    if (shape.words)
      shape.words = [...shape.words, ...(await filter(ALIASES, async (word) => !(await drops(site, word))))];
    const below = { ...site, lenient: unlessEmpty(shape) ? 0 : site.lenient + 1 };
    if (below.lenient > 2) return undefined;
    const [objects, [list, ...moreLists]] = [ofKind('object'), ofKind('list')];
    const element = isOpen(site) ? { ...below, slot: 'list' as const } : inside(below, (value) => [value]);
    const [members, elements] = await Promise.all([
      objects.length > 1 ? taggedShape(objects, below) : objects[0] && objectShape(objects[0], below),
      list?.items && moreLists.length === 0 ? shapeOf(list.items, element) : undefined,
    ]);
    return unlessEmpty({ ...shape, ...members, element: elements });
  }

  return mapValues(settings.properties ?? {}, (schema, key) => shapeOf(schema, { path: [key], lenient: 0 }));
}
