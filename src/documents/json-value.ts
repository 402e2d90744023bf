import type { Json, JsonObject } from '../model/entry.ts';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueAt(root: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

export const objectIn = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

export const membersOf = (value: Json | undefined): [string, Json][] => (isObject(value) ? Object.entries(value) : []);
export const elementsOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** The strings of a list, or a lone string. */
export const stringsIn = (value: Json | undefined): string[] =>
  (Array.isArray(value) ? value : [value]).filter((element) => typeof element === 'string');

/** The values at a dotted key in which `*` is any name, each with its own path. */
export function valuesAt(root: Json | undefined, key: string): { path: string[]; value: Json }[] {
  const steps = key.split('.');
  const under = (value: Json | undefined, path: string[]): ReturnType<typeof valuesAt> => {
    if (value === undefined) return [];
    const step = steps[path.length];
    if (step === undefined) return [{ path, value }];
    if (step !== '*') return under(valueAt(value, [step]), [...path, step]);
    return membersOf(value).flatMap(([name, inner]) => under(inner, [...path, name]));
  };
  return under(root, []);
}

export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));
