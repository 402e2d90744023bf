import type { Format } from './draft.ts';
import { json } from './json.ts';
import { lines } from './lines.ts';
import { whole } from './whole.ts';

/** `jsonc` takes comments and trailing commas. */
export const FORMATS = { json, jsonc: json, lines, whole } satisfies Record<string, Format>;
