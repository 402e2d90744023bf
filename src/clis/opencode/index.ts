import type { WrittenCli } from '../cli.ts';
import { decide } from './decide.ts';
import { faults } from './faults.ts';
import { CONFIG } from './files.ts';
import { hook } from './hook/setup.ts';
import { launch } from './launch.ts';
import { type OpenCodeConfig, read } from './read.ts';
import { revoking } from './revoking.ts';
import { targetAt, userConfig, write } from './write.ts';

/** A command's !`...` runs when the command is used. */
const shellLines = (text: string): string[] => text.match(/!`[^`]+`/g) ?? [];

const packagesIn = (text: string): string[] =>
  text.match(/"(?!(?:name|version|type|description)")[^"]+": *"[^"]*"/g) ?? [];

export const cli: WrittenCli<OpenCodeConfig> = {
  name: 'opencode',
  title: 'OpenCode',
  provedAgainst: ['1.19.5'],
  noScriptGrants: "OpenCode's edit rules do not bind commands, so any redirect can rewrite the script",
  targets: [targetAt(CONFIG)],
  userTargets: (place) => [targetAt(userConfig(place))],
  projectNames: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  sideFiles: [
    ...['command', 'commands'].map((name) => ({
      path: `.opencode/${name}`,
      names: /\.md$/,
      depth: 4,
      grants: shellLines,
    })),
    // It installs these packages when it starts.
    { path: '.opencode/package.json', grants: packagesIn },
  ],
  reaches: { subfolders: true, worktrees: false },
  hook,
  read,
  decide,
  write,
  // Another file's rules, and those of the top level, bind more than the winner does.
  outranking: (rule, { file, agent }) =>
    `${rule.file === file && rule.agent === agent ? 'Move it' : 'Say it again'} after that rule`,
  revoking,
  traps: async (config, snapshot) => (await import('./traps.ts')).traps(config, snapshot),
  faults,
  launch,
  runHook: async () => (await import('./hook/run.ts')).runHook,
  history: async () => (await import('./history.ts')).history,
  proof: async () => (await import('./proof/index.ts')).proof,
};
