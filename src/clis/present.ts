import { join } from 'node:path';
import type { Disk } from '../model/place.ts';

/** What shows that a folder has settings for a CLI. It stands apart so that the answer loads no CLI's code. */
const SIGNS: Record<string, string[]> = {
  claude: ['.claude', '.mcp.json'],
  codex: ['.codex'],
  copilot: ['.github/copilot', '.github/hooks', '.github/mcp.json'],
  gemini: ['.gemini'],
  opencode: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  qwen: ['.qwen'],
};

export const WRITTEN_CLIS: string[] = Object.keys(SIGNS);

export const clisWithSettings = (folders: readonly string[], { stat }: Pick<Disk, 'stat'>): string[] =>
  Object.entries(SIGNS).flatMap(([name, signs]) =>
    folders.some((folder) => signs.some((sign) => stat(join(folder, sign)))) ? name : [],
  );
