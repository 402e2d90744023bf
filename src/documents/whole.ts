import { digest } from '../text/digest.ts';
import type { Format } from './draft.ts';
import { rawOf } from './raw.ts';

/** A file that is all ours, such as a hook's program. */
export const whole: Format = {
  holds: (raw) => (entry) => raw !== '' && entry.value === digest(Buffer.from(raw, 'latin1')),
  add: (_, [entry]) => ({ raw: rawOf(entry?.content ?? ''), memory: { created: true } }),
  remove: ({ memory }) => ({ raw: '', memory }),
  tidy: (draft) => draft,
};
