import { dirname, join, sep } from 'node:path';
import { type IgnoreLine, ignoreLines, isIgnored } from '../../text/ignore-file.ts';
import type { Scene } from './scene.ts';

const MAX_ENTRIES = 10_000;

const linesIn = (file: string, folder: string, { disk }: Scene): IgnoreLine[] =>
  ignoreLines(new TextDecoder().decode(disk.read(file)), folder);

/** The lines that bear on a folder from outside it, weakest first. Undefined outside a repository. */
function inheritedLines(folder: string, scene: Scene): IgnoreLine[] | undefined {
  const [checkout] = scene.checkoutsOf(folder);
  if (!checkout) return undefined;
  const above: IgnoreLine[][] = [];
  for (let at = folder; at !== checkout.top; at = dirname(at)) {
    above.unshift(linesIn(join(dirname(at), '.gitignore'), dirname(at), scene));
  }
  const personal = [join(scene.home, '.config', 'git', 'ignore'), join(checkout.commonDir, 'info', 'exclude')];
  const lines = [...personal.flatMap((file) => linesIn(file, checkout.top, scene)), ...above.flat()];
  // A search that is aimed at an ignored folder goes into it.
  return lines.filter(
    (line) => !isIgnored(join(folder, '_'), [{ ...line, negated: false }]) || /\*\/?$/.test(line.glob),
  );
}

interface Walk {
  /** Whether to take in what git ignores, and names that start with a dot. */
  ignored: boolean;
  hidden: boolean;
  skips?(path: string): boolean;
}

/** The files under a folder, the shallowest first, up to a bound. Links to folders are not followed. */
export function* filesUnder(top: string, { ignored, hidden, skips }: Walk, scene: Scene): Generator<string> {
  const queue = [{ folder: top, inherited: ignored ? undefined : inheritedLines(top, scene) }];
  let seen = 0;
  for (const { folder, inherited } of queue) {
    const lines = inherited?.concat(linesIn(join(folder, '.gitignore'), folder, scene));
    const inside = join(folder, sep);
    for (const { name, kind } of scene.disk.list(folder)) {
      if (++seen > MAX_ENTRIES) return;
      const path = inside + name;
      if (name === '.git' || (!hidden && name.startsWith('.')) || skips?.(path)) continue;
      if (lines && isIgnored(kind === 'folder' ? `${path}${sep}\0` : path, lines)) continue;
      if (kind === 'folder') queue.push({ folder: path, inherited: lines });
      else if (kind === 'file') yield path;
    }
  }
}
