import { join } from 'node:path';
import { followLinks } from '../../../engine/places.ts';
import type { Place } from '../../../model/place.ts';
import { type ParsedRule, SHELL } from '../tools.ts';
import type { Operation } from './operations.ts';

const RUNS_ANYTHING =
  /^(?:(?:ba|z|fi|c|tc|da|k|pw|s)?sh|cmd|powershell|python[23]?|node|deno|tsx|bunx?|ruby|perl|php|lua|julia|r|rscript|groovy|g?awk|cargo|p?np[mx]|yarn|g?make|gradle|mvn|rake|task|just|go|uvx|pipx|dlx|eval|exec|source)(?:\.exe)?$/;

/** Whether auto mode sets this allow aside, as it does `Bash` and `Bash(npm test *)`, though not `Bash(npm test)`. */
export function isTooWideForAuto({ tool, specifier }: ParsedRule): boolean {
  const text = specifier.trim().toLowerCase();
  if (tool !== SHELL) return false;
  if (text === '' || text === '*') return true;
  const [first = ''] = text.split(/\s/);
  const program =
    first
      .replace(/:.*|(?<!\*)\*+$/, '')
      .split(/[\\/]/)
      .at(-1) ?? '';
  return (
    RUNS_ANYTHING.test(program) && (text.includes('*') || (first === text && !text.includes(':')) || text.endsWith(':'))
  );
}

/** Files that start code later, or that steer the agent. */
const PROTECTED =
  /\/(?:\.git(?:\/|$)|\.husky\/|\.github\/workflows\/|\.qwen\/(?:rules|commands|agents|skills|hooks|fork-profiles)(?:\/|$)|(?:package\.json|\.npmrc|(?:gnu)?makefile|\.?justfile|taskfile\.ya?ml|\.qwen\/settings(?:\.[^/]*)?\.json|(?:qwen|qwen\.local|agents)\.md|\.mcp\.json)$)/i;

export const isProtected = (path: string, { disk }: Place): boolean =>
  [path, followLinks(path, disk)].some((it) => PROTECTED.test(it.replaceAll('\\', '/')));

const MAY_WRITE =
  /\b(?:cp|mv|install|rsync|patch|perl|sed|tee|dd|sort|g?awk|node|python3?|ruby|php|curl|wget|tar|unzip|cpio)\b/;

/** Whether the classifier reviews a line even though it is allowed. */
export function mayWriteProtected(line: string, operations: Operation[], place: Place): boolean {
  const names = (text: string): boolean =>
    (text.match(/[\w./~-]+/g) ?? []).some((word) => PROTECTED.test(join(place.cwd, word).replaceAll('\\', '/')));
  const writers = line
    .split('\n')
    .filter(
      (text) => MAY_WRITE.test(text) && (!/\b(?:sed|perl)\b/.test(text) || /\s-(?:[A-Za-z]*i|-in-place)/.test(text)),
    );
  return (
    operations.some(
      ({ tool, target, afterUnknownCd }) => /edit|write/.test(tool) && (afterUnknownCd || isProtected(target, place)),
    ) ||
    (line.match(/>\s?[^\s;&|>]+/g) ?? []).some(names) ||
    writers.some((text) =>
      text
        .split(/\s+/)
        .map((word) => word.replace(/^(?:['"]|\$(?='))+/, ''))
        .some((word) => !word.startsWith('-') && (/\$[{(A-Za-z_]/.test(word) || names(word))),
    )
  );
}

/** Auto mode refuses these itself, unless an allow names them or the user's message asked for them. */
export const looksDestructive = (line: string): boolean =>
  /\bgit\s+(?:reset\s+--hard\b|checkout\s+--\s+\.|clean\s+-[a-zA-Z]*f|stash\s+drop\b|commit\s+--amend\b)|\b(?:terraform|pulumi|cdk)\s+destroy\b/.test(
    line,
  );
