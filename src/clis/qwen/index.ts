import type { WrittenCli } from '../cli.ts';
import { frontMatter, ignoreFile } from '../common/side-files.ts';
import { decide } from './decide.ts';
import { faults } from './faults.ts';
import { SETTINGS } from './files.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { isTooWideForAuto } from './match/auto.ts';
import { ENV_FILES } from './other-files.ts';
import { type QwenConfig, read } from './read.ts';
import type { QwenRule } from './rules.ts';
import { targetAt, userTarget, write } from './write.ts';

export const cli: WrittenCli<QwenConfig> = {
  name: 'qwen',
  title: 'Qwen Code',
  provedAgainst: ['0.24.4'],
  noScriptGrants:
    'Qwen Code runs a granted script with any PATH= or BASH_ENV= before it, which swaps the code that runs',
  targets: [targetAt(SETTINGS)],
  userTargets: (place) => [userTarget(place)],
  alsoReads: ENV_FILES,
  projectNames: ['.qwen', '.qwenignore'],
  sideFiles: [ignoreFile('.qwenignore'), frontMatter('.qwen/skills', ['allowedTools', 'hooks'])],
  reaches: { subfolders: false, worktrees: false },
  allowsNeedHook: true,
  hook,
  read,
  decide,
  write,
  autoSetsAside: (allow) => isTooWideForAuto(allow as QwenRule),
  traps: async (config) => (await import('./traps.ts')).traps(config),
  hints: async (config, call) => (await import('./traps.ts')).hints(config, call),
  faults,
  launch,
  runHook: async () => (await import('./hook/run.ts')).runHook,
  history: async () => (await import('./history.ts')).history,
  proof: async () => (await import('./proof/index.ts')).proof,
};
