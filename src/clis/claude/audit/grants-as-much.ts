import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Surveyed } from './survey.ts';

const PLAIN = /^(?!(?:find|sed|jq|cd) )[\w./-]+(?: [\w./@+-][\w./:=@,+-]*)*(?::\*| \*)?$/;

/** An exact rule also grants what a wildcard never does, such as `find . -delete` or `$(...)`. */
export const grantsAsMuch = (cover: Surveyed, { specifier = '' }: Surveyed, _: Snapshot): boolean =>
  cover.specifier !== undefined && PLAIN.test(specifier);
