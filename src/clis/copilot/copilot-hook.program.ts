// biome-ignore-all lint/style/noRestrictedImports: a program of its own
// Copilot's preToolUse hook. Its arguments are the rules file and the main checkout.
import { readFileSync, writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { runInThisContext } from 'node:vm';
import { openDisk, realpath } from '../../host/disk.ts';
import { decide, type ToolUse } from './hook/decide.ts';
import { type Answer, answerText, ask } from './hook/rules.ts';

/** Copilot runs the call if a hook takes 30 s, so the hook must give up first. */
const TIME_LIMIT_MS = 10_000;

function filesUnder(cwd: string, ignoredToo: boolean): string[] | undefined {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const listings = [['--cached'], ...(ignoredToo ? [['--ignored', '--directory']] : [])].map((flags) =>
    spawnSync('git', ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--others', '--exclude-standard', ...flags], {
      cwd,
      encoding: 'utf8',
      maxBuffer: Infinity,
      timeout: TIME_LIMIT_MS / 2,
    }),
  );
  if (listings.some(({ status }) => status !== 0)) return undefined;
  return listings.flatMap(({ stdout }) => stdout.split('\0')).filter((file) => file && file !== './');
}

function answer(): Answer | undefined {
  const [, , rulesFile = '', root = ''] = process.argv;
  const readJson = <T>(file: string | number): T => JSON.parse(new TextDecoder().decode(readFileSync(file)));
  const use = readJson<ToolUse>(0);
  const [home = '', ...own] = [homedir(), __filename, dirname(rulesFile)].map((path) => realpath(path) ?? path);
  return decide(use, { rules: readJson(rulesFile), root, home, own, env: process.env, disk: openDisk(), filesUnder });
}

function answerInTime(): Answer | undefined {
  try {
    // Only a script can be stopped in the middle of its work.
    Object.assign(globalThis, { answer });
    return runInThisContext('answer()', { timeout: TIME_LIMIT_MS });
  } catch (error) {
    return ask(`cannot check this call (${(error as Error).message}). See git setup-cli doctor.`);
  }
}

const found = answerInTime();
if (found) writeSync(1, answerText(found));
