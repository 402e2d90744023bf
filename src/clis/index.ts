import { join } from 'node:path';
import { Refusal } from '../basics/errors.ts';
import type { Disk } from '../model/place.ts';
import type { PolicyFormat } from '../policy/formats/format.ts';
import { didYouMean } from '../text/suggest.ts';
import { type Cli, isWritten, type WrittenCli } from './cli.ts';
import type { HistoryReader } from './common/history.ts';

interface Listed {
  /** Each CLI's folder exports `cli`. Only those that a command needs are loaded. */
  load(): Promise<{ cli: Cli }>;
  /** For a `WrittenCli`: the names that show that a folder has settings for it. */
  signs?: string[];
  /** The other names at the top of a checkout under which its `read` looks. */
  otherNames?: string[];
}

const CLIS: Record<string, Listed> = {
  claude: { load: () => import('./claude/index.ts'), signs: ['.claude', '.mcp.json'] },
  codex: { load: () => import('./codex/index.ts'), signs: ['.codex'] },
  copilot: {
    load: () => import('./copilot/index.ts'),
    signs: ['.github/copilot', '.github/hooks', '.github/mcp.json'],
    otherNames: ['.claude', '.mcp.json'],
  },
  gemini: { load: () => import('./gemini/index.ts'), signs: ['.gemini'], otherNames: ['.geminiignore', '.env'] },
  opencode: {
    load: () => import('./opencode/index.ts'),
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    otherNames: ['.opencode.json', 'opencode.local.json'],
  },
  qwen: { load: () => import('./qwen/index.ts'), signs: ['.qwen'], otherNames: ['.qwenignore', '.mcp.json', '.env'] },
  agy: { load: () => import('./agy/index.ts') },
  duo: { load: () => import('./duo/index.ts') },
  warp: { load: () => import('./warp/index.ts') },
};

export const CLI_NAMES: string[] = Object.keys(CLIS);

export const WRITTEN_CLIS: string[] = CLI_NAMES.filter((name) => CLIS[name]?.signs);

/** The CLI that `explain` answers for, and that doctor and the wizard cover even with nothing applied. */
export const MAIN_CLI = 'claude';

export async function loadCli(name: string): Promise<Cli> {
  const listed = Object.hasOwn(CLIS, name) ? CLIS[name] : undefined;
  if (listed) return (await listed.load()).cli;
  throw new Refusal(`unknown CLI "${name}".${didYouMean(name, CLI_NAMES)}`, `Name one of: ${CLI_NAMES.join(', ')}.`);
}

export const loadWrittenClis = async (): Promise<WrittenCli[]> =>
  (await Promise.all(WRITTEN_CLIS.map(loadCli))).filter(isWritten);

export const clisWithSettings = (folders: readonly string[], { stat }: Pick<Disk, 'stat'>): string[] =>
  CLI_NAMES.filter((name) => folders.some((folder) => CLIS[name]?.signs?.some((sign) => stat(join(folder, sign)))));

/** Where a tree has none of these names, `diff` need not load that CLI. A test holds them to what `read` asks for. */
export function topNamesOf(cli: string): string[] {
  const { signs = [], otherNames = [] } = CLIS[cli] ?? {};
  return [...new Set([...signs, ...otherNames].map((name) => name.replace(/\/.*/, '')))];
}

/** By the name of the CLI. */
export async function loadHistoryReaders(): Promise<Record<string, HistoryReader>> {
  const clis = await loadWrittenClis();
  return Object.fromEntries(await Promise.all(clis.map(async (cli) => [cli.name, await cli.history()])));
}

/** The reader for a CLI's own settings file, when one is named as a policy. */
export const loadSettingsFormat = (): Promise<{ format: PolicyFormat }> => import('./claude/as-policy.ts');
