import { targetsOf } from '../../clis/cli.ts';
import { locate } from '../../engine/places.ts';
import type { Finding } from '../../model/finding.ts';
import { shellQuote } from '../../text/quote.ts';
import type { Context } from './context.ts';

/** A personal file is its CLI's own check, as that must never be tracked, with our entries or without. */
export const fileTracked = ({ cli, snapshot, entries }: Context): Finding[] =>
  targetsOf(cli, snapshot)
    .filter(({ file, personal }) => !personal && entries.some((entry) => entry.file === file))
    .filter(({ file }) => snapshot.tracked.has(locate(snapshot, file)))
    .map(({ file }) => ({
      code: 'file-tracked',
      name: file,
      detail: 'It holds entries of ours, and we cannot update or undo them while git tracks it.',
      remedy: `Run \`git rm --cached ${shellQuote(file)}\` in the main checkout.`,
      file: locate(snapshot, file),
      line: 1,
    }));
