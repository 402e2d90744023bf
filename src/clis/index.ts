import { Refusal } from '../basics/errors.ts';
import type { Format } from '../policy/formats/format.ts';
import { didYouMean } from '../text/suggest.ts';
import type { Cli } from './cli.ts';

/** Each CLI's folder exports `cli`. Only those that a command names are loaded. */
const CLIS: Record<string, () => Promise<{ cli: Cli }>> = {
  claude: () => import('./claude/index.ts'),
  codex: () => import('./codex/index.ts'),
  copilot: () => import('./copilot/index.ts'),
  gemini: () => import('./gemini/index.ts'),
  opencode: () => import('./opencode/index.ts'),
  qwen: () => import('./qwen/index.ts'),
  agy: () => import('./agy/index.ts'),
  duo: () => import('./duo/index.ts'),
  warp: () => import('./warp/index.ts'),
};

export const CLI_NAMES: string[] = Object.keys(CLIS);

/** The CLI that `explain` answers for, and that doctor and the wizard cover even with nothing applied. */
export const MAIN_CLI = 'claude';

export async function loadCli(name: string): Promise<Cli> {
  const load = Object.hasOwn(CLIS, name) ? CLIS[name] : undefined;
  if (load) return (await load()).cli;
  throw new Refusal(`unknown CLI "${name}".${didYouMean(name, CLI_NAMES)}`, `Name one of: ${CLI_NAMES.join(', ')}.`);
}

/** The reader for a CLI's own settings file, when one is named as a policy. */
export const loadSettingsFormat = (): Promise<{ format: Format }> => import('./claude/as-policy.ts');
