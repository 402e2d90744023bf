import { join } from 'node:path';
import { load } from 'js-yaml';
import { refusalAt } from '../../basics/errors.ts';
import type { KeyPath } from '../../documents/json-read.ts';
import { isObject } from '../../documents/json-value.ts';
import { utf16Problem } from '../../documents/raw.ts';
import type { Skipped } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Disk, Place } from '../../model/place.ts';
import type { Layer } from '../common/settings-file.ts';
import { frontMatterOf } from '../common/side-files.ts';
import type { Location } from './config.ts';

/** Their built-in deny of edits comes before all of `permission`, so an ask or allow of ours would lift it. */
export const READ_ONLY_AGENTS = ['plan', 'explore'];

/** From `folder`, with forward slashes. OpenCode follows links, so a folder is entered only once. */
function markdownIn(disk: Disk, folder: string, isDeep: boolean, seen = new Set<string | undefined>()): string[] {
  const entries = disk.list(folder);
  if (entries.length === 0 || seen.has(disk.realpath(folder)) || seen.size > 1000) return [];
  seen.add(disk.realpath(folder));
  return entries.flatMap(({ name, kind }) => {
    if (kind !== 'folder' && name.endsWith('.md')) return name;
    return isDeep && kind !== 'file'
      ? markdownIn(disk, join(folder, name), true, seen).map((rest) => `${name}/${rest}`)
      : [];
  });
}

function yamlOf(text: string): Json | undefined {
  try {
    return load(text) as Json;
  } catch {
    return undefined;
  }
}

/** OpenCode tries this on a value that has a colon in it, as in `description: Use when: reviewing`. */
const withQuotedValues = (matter: string): string =>
  matter.replace(/^(\w+):[ \t]*([^\s"'>|][^\r\n]*)/gm, (line, key, value) =>
    value.includes(':') ? `${key}: ${JSON.stringify(value)}` : line,
  );

/** Each key is sought after the one above it. */
const lineIn = (lines: string[], path: KeyPath): number =>
  path.reduce<number>((from, key) => {
    const starts = (line: string, index: number): boolean =>
      index >= from && ['', '"', "'"].some((quote) => line.trimStart().startsWith(`${quote}${key}${quote}:`));
    return Math.max(from, lines.findIndex(starts));
  }, 0) + 1;

const UNPARSED: Skipped = {
  cause: 'invalid',
  why: 'its front matter is not valid YAML, so OpenCode skips this agent',
  remedy: 'Correct it, and put each pattern in quotes.',
  line: 1,
};

/** `opencode run` mends such front matter, and `opencode acp` does not. So the agent's allows may count, and its denies may not. */
const MENDED: Skipped = {
  cause: 'invalid',
  why: 'a value in its front matter has a colon and no quotes, so OpenCode can load this agent without its rules',
  remedy: 'Put that value in quotes.',
};

export interface AgentLayer extends Layer {
  /** Why its asks and denies cannot be relied on. */
  unreliable?: Skipped;
}

/** The agents in a config folder whose front matter has rules. */
export function markdownAgents({ disk }: Place, { path, scope, skipped }: Location): AgentLayer[] {
  return ['agent', 'agents', 'mode', 'modes'].flatMap((folder) =>
    markdownIn(disk, join(path, folder), folder.startsWith('agent')).flatMap((name): AgentLayer[] => {
      const file = join(path, folder, name);
      const text = new TextDecoder().decode(disk.read(file));
      const problem = utf16Problem(text);
      if (problem) throw refusalAt(file, problem);
      const matter = /^---(?:yaml)?[ \t]*\r?\n/.test(text) ? frontMatterOf(text) : '';
      if (!/permission|tools|disable/.test(matter)) return [];
      const lineOf = (keys: KeyPath): number => lineIn(text.split('\n'), keys.slice(2));
      const valid = yamlOf(matter);
      const layer = { file, scope, skipped, lineOf, unreliable: valid ? undefined : MENDED };
      const front = valid ?? yamlOf(withQuotedValues(matter));
      if (!isObject(front))
        return /^(?:permission|tools):/m.test(matter) ? [{ ...layer, value: {}, skipped: skipped ?? UNPARSED }] : [];
      const known = Object.entries(front).filter(([key]) => /^(?:permission|tools|disable)$/.test(key));
      // OpenCode hands a key that it does not know to the model, as an option.
      if (front.permissions) known.push(['options', { permissions: front.permissions }]);
      const agent = typeof front.name === 'string' ? front.name : name.slice(0, -'.md'.length);
      return known.length > 0 ? [{ ...layer, value: { agent: { [agent]: Object.fromEntries(known) } } }] : [];
    }),
  );
}
