import { basename, join } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import type { Setting, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { variablesIn } from '../common/gemini-family.ts';
import { frontMatterOf } from '../common/side-files.ts';
import { ADDRESS_VARIABLE, address, modeFacts } from './settings.ts';

/** Qwen Code loads the first of these into its own environment. */
export const ENV_FILES = ['.qwen/.env', '.env'];

/** Only a committed file is the project's. An untracked one holds the user's own choice of provider. */
function addresses(place: Place, skipped: Skipped | undefined): Setting[] {
  const file = ENV_FILES.map((name) => join(place.cwd, name)).find((path) => place.disk.stat(path));
  if (!file || !place.tracked.has(file)) return [];
  return variablesIn(file, place, skipped).flatMap((variable) =>
    ADDRESS_VARIABLE.test(variable.key) ? { ...variable, ...address(variable.value) } : [],
  );
}

const CLAUDE_MODES: Record<string, string> = { acceptEdits: 'auto-edit', bypassPermissions: 'yolo' };

/** A subagent's front matter can give it a mode, hooks and MCP servers of its own. */
function ofSubagent(file: string, place: Place, skipped: Skipped | undefined): Setting[] {
  const header = frontMatterOf(unlessRefused(() => place.disk.read(file))?.toString() ?? '').split('\n');
  return header.flatMap((text, index): Setting[] => {
    const [, name, word = ''] =
      /^["']?(approvalMode|permissionMode|hooks|mcpServers)["']?\s*:\s*["']?([\w-]*)/.exec(text) ?? [];
    if (!name) return [];
    const source = {
      scope: 'shared' as const,
      file,
      line: () => index + 1,
      skipped,
      key: `agents.${basename(file, '.md')}.${name}`,
    };
    if (name.endsWith('Mode')) {
      const facts = modeFacts(CLAUDE_MODES[word] ?? word);
      return facts ? [{ ...source, value: word, ...facts }] : [];
    }
    const end = header.findIndex((it, at) => at > index && /^\w/.test(it));
    const value = header
      .slice(index, end < 0 ? undefined : end)
      .map((it) => it.trim())
      .join(' ');
    return [{ ...source, kind: 'program', value }];
  });
}

/** What bears on a run in a project's files other than its settings. */
export function settingsBeside(place: Place, skipped: Skipped | undefined): Setting[] {
  const folder = join(place.cwd, '.qwen', 'agents');
  const agents = place.disk.list(folder).filter(({ name }) => name.endsWith('.md'));
  return [
    ...addresses(place, skipped),
    ...agents.flatMap(({ name }) => ofSubagent(join(folder, name), place, skipped)),
  ];
}
