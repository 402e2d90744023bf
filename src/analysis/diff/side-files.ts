import { join } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import type { SideFiles } from '../../clis/common/side-files.ts';
import type { Disk } from '../../model/place.ts';
import { aboutFile, type Difference, type Direction, type Pair } from './change.ts';
import { fromRoot, type Revision, ROOT } from './revision.ts';

function filesAt(disk: Disk, path: string, names: RegExp, depth: number): string[] {
  return disk.list(path).flatMap(({ name, kind }) => {
    if (kind !== 'folder' && names.test(name)) return join(path, name);
    return kind !== 'file' && depth > 0 ? filesAt(disk, join(path, name), names, depth - 1) : [];
  });
}

/** Empty for a missing file, and undefined for one that cannot be read. */
const textIn = ({ disk }: Revision, file: string): string | undefined =>
  unlessRefused(() => new TextDecoder().decode(disk.read(file)).replaceAll('\r\n', '\n'));

function compareFile({ grants, limits }: SideFiles, file: string, revisions: Pair<Revision>): Difference[] {
  const [old = '', now] = revisions.map((revision) => textIn(revision, file));
  if (now === undefined) return [aboutFile(fromRoot(file), 'cannot be read', { unjudged: true })];
  if (old === now) return [];
  const only = (read: SideFiles['grants'], text: string, other: string): string[] => {
    const known = new Set(read?.(other));
    return [...new Set(read?.(text))].filter((statement) => !known.has(statement));
  };
  const changes: [Direction, verb: string, text: string, statements: string[]][] = [
    ['looser', 'now has', now, only(grants, now, old)],
    ['looser', 'no longer has', old, only(limits, old, now)],
    ['stricter', 'now has', now, only(limits, now, old)],
    ['stricter', 'no longer has', old, only(grants, old, now)],
  ];
  const found = changes.find(([, , , statements]) => statements.length > 0);
  return changes.flatMap(([direction, verb, text, statements]) => {
    const [first] = statements;
    if (first === undefined || direction !== found?.[0]) return [];
    const start = first.split(':', 1)[0] ?? '';
    const line = text.split('\n').findIndex((one) => one.includes(start)) + 1 || 1;
    return aboutFile(fromRoot(file), `${verb} ${statements.join(', ')}`, { direction, line });
  });
}

/** Leaves out a file that went and one that came, if both say the same. */
function withoutRenamed(files: string[], { grants, limits }: SideFiles, [base, head]: Pair<Revision>): string[] {
  const onlyIn = (here: Revision, there: Revision): Map<string, string> =>
    new Map(
      files.flatMap((file) => {
        const text = there.disk.stat(file) ? undefined : textIn(here, file);
        return text ? [[JSON.stringify([grants?.(text), limits?.(text)]), file]] : [];
      }),
    );
  const [gone, come] = [onlyIn(base, head), onlyIn(head, base)];
  const renamed = [...come].flatMap(([says, file]) => (gone.has(says) ? [file, gone.get(says)] : []));
  return files.filter((file) => !renamed.includes(file));
}

/** A file that gets looser in any way is only that. */
export const compareSideFiles = (kinds: SideFiles[], folder: string, revisions: Pair<Revision>): Difference[] =>
  kinds.flatMap((kind) => {
    const { names, depth = 0 } = kind;
    const path = join(ROOT, folder, kind.path);
    const files = names ? revisions.flatMap(({ disk }) => filesAt(disk, path, names, depth)) : [path];
    return withoutRenamed([...new Set(files)], kind, revisions).flatMap((file) => compareFile(kind, file, revisions));
  });
