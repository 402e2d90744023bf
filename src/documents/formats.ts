import { digest } from '../text/digest.ts';
import type { Format } from './draft.ts';
import { json } from './json.ts';
import { lines } from './lines.ts';
import { rawOf } from './raw.ts';

/** A file that is all ours, such as a hook's program. */
const whole: Format = {
  holds: (raw) => (entry) => raw !== '' && entry.value === digest(Buffer.from(raw, 'latin1')),
  add: (_, [entry]) => ({ raw: rawOf(entry?.content ?? ''), memory: { created: true } }),
  remove: ({ memory }) => ({ raw: '', memory }),
  tidy: (draft) => draft,
};

/** `jsonc` takes comments and trailing commas. */
export const FORMATS = { json, jsonc: json, lines, whole } satisfies Record<string, Format>;
