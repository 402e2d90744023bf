import { basename } from 'node:path';
import type { SyntaxProblem } from '../../basics/errors.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { NO_START } from './config.ts';
import { read } from './read.ts';
import { DROPS_ALL } from './rules.ts';
import { readForUser } from './write.ts';

const invalidFile =
  (outcome: string) =>
  ({ file, problem }: { file: string; problem?: SyntaxProblem }): Finding[] =>
    problem
      ? [
          {
            code: 'file-invalid',
            name: basename(file),
            detail: `${problem.cause}. ${outcome}.`,
            remedy: problem.fix,
            file,
            line: problem.line,
          },
        ]
      : [];

/** Codex loads all rules files or none, so a mistake in any of them voids ours. */
export function faults(snapshot: Snapshot): Finding[] {
  const { toml, starlark } = snapshot.scope === 'global' ? readForUser(snapshot) : read(snapshot);
  return [...toml.layers.flatMap(invalidFile(NO_START)), ...starlark.files.flatMap(invalidFile(DROPS_ALL))];
}
