import { dirname, join, relative } from 'node:path';
import { locate } from '../../../engine/places.ts';
import type { Wanted } from '../../../model/outcome.ts';
import type { Snapshot } from '../../../model/place.ts';
import { digest } from '../../../text/digest.ts';
import type { HookObstacle, HookSetup } from '../../cli.ts';
import { REASON_PREFIX } from '../../common/hook-dialect.ts';
import { FOLDER_NAME, HOOK_LOADER, RECORD_NAME } from '../../common/hook-files.ts';
import { cannotRun, type Site, underHome } from '../../common/hook-line.ts';
import { CHECKS_CALLS, hookSetup, switchedOff } from '../../common/hook-setup.ts';
import { userPath } from '../files.ts';
import { dialect, PLUGIN } from './dialect.ts';

const PROJECT_PLUGIN = `.opencode/${PLUGIN}`;

/** Source text for each folder that may hold the record. The first still fits after a move or a copy. */
function foldersOf(site: Site): string[] {
  const { level, folder, file, snapshot } = site;
  const home = underHome(site);
  if (home !== undefined) return [`join(homedir(), ${JSON.stringify(home)})`];
  if (level !== 'repository') return [JSON.stringify(folder)];
  const fromPlugin = JSON.stringify(relative(dirname(locate(snapshot, file)), folder));
  return [`join(dirname(fileURLToPath(import.meta.url)), ${fromPlugin})`, JSON.stringify(folder)];
}

/** It runs inside OpenCode, so it needs no Node.js. Whatever it throws denies the call. */
export function pluginText(site: Site): string {
  const { cli, level, snapshot } = site;
  const program = level === 'run' ? JSON.stringify(snapshot.program(HOOK_LOADER)) : `join(folder, '${HOOK_LOADER}')`;
  const broken = REASON_PREFIX + cannotRun(site, { needsNode: false });
  return `// Written by git setup-cli, which takes it out again with --undo. It denies a call or leaves it alone.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const folders = [${foldersOf(site).join(', ')}];
const recordIn = (folder) => join(folder, '${RECORD_NAME}');

function mayHoldRules(folder) {
  try {
    return /"cli":"${cli}".*"effect":"(ask|deny)"/.test(readFileSync(recordIn(folder), 'utf8'));
  } catch ({ code }) {
    return code === 'EACCES';
  }
}

/** In a linked worktree, .git is a file that names a folder under the main checkout's. */
function gitFolder(checkout) {
  const dotGit = join(checkout, '.git');
  try {
    return resolve(checkout, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim().replace(/.worktrees.[^/]+$/, ''));
  } catch {
    return dotGit;
  }
}

export const GitSetupCli = async ({ directory, worktree }) => ({
  'tool.execute.before': async ({ tool }, { args }) => {
    const folder = folders.find((one) => existsSync(${level === 'repository' ? 'one' : 'recordIn(one)'}));
    if (!folder) return;
    let refusal;
    try {
      const payload = JSON.stringify({ directory, tool, args, auto: process.argv.includes('--auto') });
      const { respond } = createRequire(import.meta.url)(${program});
      refusal = respond({ cli: '${cli}', level: '${level}', folder }, payload);
    } catch {
      const here = join(gitFolder(worktree ?? directory), '${FOLDER_NAME}');
      refusal = [folder, here].some(mayHoldRules) && ${JSON.stringify(broken)};
    }
    if (refusal) throw new Error(refusal);
  },
});
`;
}

function declare(site: Site): Wanted[] {
  const content = pluginText(site);
  return [{ file: site.file, kind: 'whole', path: [], value: digest(content), content, reason: CHECKS_CALLS }];
}

export const switchObstacles = ({ env }: Snapshot, ...more: string[]): HookObstacle[] =>
  ['OPENCODE_PURE', ...more].flatMap((name) =>
    /^(?:1|true)$/i.test(env[name] ?? '') ? switchedOff(name, dialect.title, {}) : [],
  );

export const hook: HookSetup = hookSetup({
  cli: 'opencode',
  dialect,
  projectFile: PROJECT_PLUGIN,
  userFile: (place) => userPath(place, PLUGIN),
  format: 'whole',
  declare,
  readFrom: ({ checkout }) => [join(checkout, PROJECT_PLUGIN)],
  obstacles: (snapshot, { site }) =>
    switchObstacles(snapshot, ...(site.level === 'global' ? [] : ['OPENCODE_DISABLE_PROJECT_CONFIG'])),
});
