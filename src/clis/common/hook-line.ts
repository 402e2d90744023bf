import { join } from 'node:path';
import type { Json } from '../../model/entry.ts';
import type { Snapshot } from '../../model/place.ts';
import { within } from '../../text/path.ts';
import { shellQuote } from '../../text/quote.ts';
import { type Dialect, REASON_PREFIX } from './hook-dialect.ts';
import { ANSWERED, FOLDER_NAME, HOOK_LOADER, type Level, RECORD_NAME } from './hook-files.ts';

/** One place where the hook is declared. */
export interface Site {
  cli: string;
  dialect: Dialect;
  level: Level;
  /** Holds the record, and the program too unless `level` is `run`. */
  folder: string;
  /** The declaring file, as the user knows it. */
  file: string;
  snapshot: Snapshot;
}

/** None of the fixes needs the package. A container that runs as another user cannot read our folder. */
export function cannotRun({ file, level }: Site, { needsNode = true } = {}): string {
  const fixes = [
    needsNode && 'put Node.js 20.17 or later on PATH',
    level === 'repository' && `let this account read .git/${FOLDER_NAME}`,
    level === 'run' ? 'start the agent again' : `remove the git setup-cli hook from ${file}`,
  ].filter(Boolean);
  return `The hook that holds the permission rules cannot run. The user can ${fixes.join(', or ')}.`;
}

/** What a CLI that can ask is told in that case. */
const askAnyway = (site: Site): string | undefined =>
  site.dialect.asking === 'cannot' ? undefined : site.dialect.reply({ effect: 'ask', reason: cannotRun(site) });

/** Under the home folder by its variable, so that the line also suits a machine that got it through dotfiles. */
export const underHome = ({ level, folder, snapshot }: Site): string | undefined =>
  level === 'global' ? within(snapshot.home, folder) : undefined;

// Gemini CLI and Qwen Code fill in a `$name` that their environment has, hence the odd names.
// Only an entry named `.git` is followed. `git rev-parse` alone would also take a committed bare repository.
const findGitFolder = (startFolder: string): string =>
  `gs_at=$(cd ${startFolder} && pwd -P); until [ -z "$gs_at" ] || [ -e "$gs_at/.git" ]; do gs_at=\${gs_at%/*}; done; ` +
  'gs_at=$gs_at/.git; [ -d "$gs_at" ] || gs_at=$(git --git-dir="$gs_at" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)';

export interface LineOptions {
  /** A shell word for the folder that the agent started in. */
  startFolder?: string;
  /** A test that is true where another CLI runs this line. */
  isGuest?: string;
}

/**
 * The POSIX shell line. It starts no process but Node, unless something has moved or failed. Most CLIs run the call
 * when a hook fails, so the line turns a failure into an ask or a deny, provided that there are rules to hold.
 */
export function shellLine(site: Site, { startFolder = '.', isGuest }: LineOptions = {}): string {
  const { cli, level, folder, snapshot } = site;
  // On Windows this runs in Git Bash.
  const word = (path: string): string => shellQuote(snapshot.platform === 'win32' ? path.replaceAll('\\', '/') : path);
  const home = underHome(site);
  const record = `"$gs_dir/${RECORD_NAME}"`;
  const program = level === 'run' ? word(snapshot.program(HOOK_LOADER)) : `"$gs_dir/${HOOK_LOADER}"`;
  const locating = {
    // After a move, another repository may stand at the old path.
    repository: [
      `[ -f ${program} ] || { ${findGitFolder(startFolder)}; [ ! -d "$gs_at/${FOLDER_NAME}" ] || gs_dir=$gs_at/${FOLDER_NAME}; }`,
      '[ -d "$gs_dir" ] || exit 0',
    ],
    global: [`[ -f ${record} ] || exit 0`],
    run: [],
  }[level];
  // Status 1 is "no such rules". A record that cannot be read gives 2. With record and program gone, it was undone.
  const grep = 'command -p grep';
  const unlessIdle = {
    repository: [
      `[ -e ${record} ] || [ -e ${program} ] || [ ! -x "$gs_dir" ] || exit 0`,
      `${grep} -qs '"${cli}"' ${record}`,
      '[ $? != 1 ] || exit 0',
    ],
    global: [
      findGitFolder(startFolder),
      `${grep} -hs '"cli":"${cli}"' ${record} "$gs_at/${FOLDER_NAME}/${RECORD_NAME}" | ${grep} -Eq '"effect":"(ask|deny)"' || exit 0`,
    ],
    run: [],
  }[level];
  const ask = askAnyway(site);
  const node = word(snapshot.node);
  const args = [cli, level, '"$gs_dir"', ...(site.dialect.promptsPerHook ? [node] : [])].join(' ');
  return [
    `gs_dir=${home === undefined ? word(folder) : `"$HOME"/${word(home)}`}`,
    ...locating,
    // A project can set these. One would load its code into the hook, and the other slows Node's start.
    `for gs_node in ${node} node; do NODE_OPTIONS= NODE_EXTRA_CA_CERTS= "$gs_node" ${program} ${args} 2>/dev/null`,
    `[ $? != ${ANSWERED} ] || exit 0; done`,
    ...(isGuest ? [`${isGuest} && exit 0`] : []),
    ...unlessIdle,
    ask ? `echo ${shellQuote(ask)}` : `echo ${shellQuote(REASON_PREFIX + cannotRun(site))} >&2; exit 2`,
  ].join('; ');
}

const psQuote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

/** The same for PowerShell. It holds no double quote outside the reply, as a command line on Windows loses those. */
export function powerShellLine(site: Site): string {
  const { cli, level, folder, snapshot, dialect } = site;
  const home = underHome(site);
  const has = (path: string): string => `(Test-Path -LiteralPath ${path})`;
  const record = `($gs_dir + '/${RECORD_NAME}')`;
  const program = level === 'run' ? psQuote(snapshot.program(HOOK_LOADER)) : `($gs_dir + '/${HOOK_LOADER}')`;
  const find = `$gs_at = (Get-Location).Path; while ($gs_at -and -not ${has("($gs_at + '/.git')")}) { $gs_at = Split-Path $gs_at }; $gs_at += '/.git/${FOLDER_NAME}'`;
  const records = level === 'global' ? `${record}, ($gs_at + '/${RECORD_NAME}')` : record;
  const reply = askAnyway(site) ?? dialect.reply({ effect: 'deny', reason: cannotRun(site) });
  return [
    `$gs_dir = ${home === undefined ? psQuote(folder) : `$env:USERPROFILE + ${psQuote(join('/', home))}`}`,
    ...(level === 'repository' ? [`if (-not ${has(record)}) { ${find}; $gs_dir = $gs_at }`] : []),
    `if (-not ${has(record)}) { exit 0 }`,
    `$gs_node = ${psQuote(snapshot.node)}`,
    `if (-not ${has('$gs_node')}) { $gs_node = 'node' }`,
    "$env:NODE_OPTIONS = ''",
    `try { & $gs_node ${program} ${cli} ${level} $gs_dir } catch {}`,
    `if ($LASTEXITCODE -eq ${ANSWERED}) { exit 0 }`,
    ...(level === 'global' ? [find] : []),
    `$gs_rules = Get-Content -LiteralPath ${records} -ErrorAction Ignore | Select-String '.cli.:.${cli}.*effect.:.(ask|deny)'`,
    `if ($gs_rules) { ${psQuote(reply.replaceAll('"', '\\q'))}.Replace('\\q', [string][char]34) }`,
    'exit 0',
  ].join('; ');
}

export const lineFor = (site: Site): string =>
  site.snapshot.platform === 'win32' ? powerShellLine(site) : shellLine(site);

/** Both forms of our line have this variable. */
export const declaresOurHook = (declaration: Json): boolean => JSON.stringify(declaration).includes('$gs_dir');
