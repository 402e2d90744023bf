import { globMatches, namesOf } from './glob.ts';

/** A line of a `.gitignore`, or of a file like it. */
export interface IgnoreLine {
  /** How many names deep the folder is that it starts at. */
  depth: number;
  glob: string;
  negated: boolean;
}

/** A glob with no slash but a last one matches at any depth. */
export const floating = (glob: string): string => (/\/./.test(glob) ? glob : `**/${glob}`);

export function ignoreLines(text: string, folder: string): IgnoreLine[] {
  const depth = namesOf(folder).length;
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => /^[^#]/.test(line))
    .map((line) => ({ depth, glob: floating(line.replace(/^!/, '')), negated: line.startsWith('!') }));
}

/** The last line that matches decides. */
export function isIgnored(path: string, lines: IgnoreLine[]): boolean {
  if (lines.length === 0) return false;
  const names = namesOf(path);
  return lines.findLast(({ depth, glob }) => globMatches(glob, names.slice(depth)))?.negated === false;
}
