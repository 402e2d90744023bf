import { TEAM_POLICY } from '../../policy/item.ts';

/**
 * The names at the top of a checkout under which each CLI's reader looks, in lower case. Where a tree has none of them,
 * `diff` does not load that CLI. A test holds the table to what the readers ask for.
 */
export const TOP_NAMES: Record<string, string[]> = {
  claude: ['.claude', '.mcp.json'],
  codex: ['.codex'],
  copilot: ['.github', '.claude', '.mcp.json'],
  gemini: ['.gemini', '.geminiignore', '.env'],
  opencode: ['.opencode', 'opencode.json', 'opencode.jsonc', '.opencode.json', 'opencode.local.json'],
  qwen: ['.qwen', '.qwenignore', '.mcp.json', '.env'],
};

export const PROJECT_NAMES: string[] = [...new Set([TEAM_POLICY, ...Object.values(TOP_NAMES).flat()])];
