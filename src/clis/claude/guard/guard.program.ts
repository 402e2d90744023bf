// biome-ignore-all lint/style/noRestrictedImports: a program of its own
// The PreToolUse hook. Its argument is the script to guard. Any crash makes the hook's shell wrapper ask.
import { readFileSync, realpathSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { readBytes } from '../../../host/disk.ts';
import { digest } from '../../../text/digest.ts';
import { askBecause, PASS } from './answer.ts';
import { isPlainCall } from './consented.ts';
import type { World } from './folders.ts';

const MAX_SCRIPT_BYTES = 256 * 1024 * 1024;

const { cwd, tool_input: input } = JSON.parse(readFileSync(0, 'utf8'));
const { scripts } = JSON.parse(new TextDecoder().decode(readFileSync(join(__dirname, 'record.json'))));
const [, , script] = process.argv;
if (typeof cwd !== 'string' || typeof input.command !== 'string' || !script) throw new Error('unexpected input');

const digests = new Map<string, string | undefined>();
const world: World = {
  cwd,
  home: process.env.HOME ?? process.env.USERPROFILE ?? '',
  cdpath: Boolean(process.env.CDPATH),
  gitBash: process.platform === 'win32',
  realFolder: (path) => (statSync(`${path}/.`, { throwIfNoEntry: false }) ? realpathSync.native(path) : undefined),
  digestOf(path) {
    if (!digests.has(path)) {
      const bytes = readBytes(path, MAX_SCRIPT_BYTES);
      digests.set(path, bytes && digest(bytes));
    }
    return digests.get(path);
  },
};
const parser = (): typeof import('./guard-judge.program.ts') => require(join(__dirname, 'guard-judge.cjs'));
const plain = isPlainCall(input.command, scripts, world);
const reason = plain ? undefined : parser().judge(input.command, script, scripts, world);
writeSync(1, reason === undefined ? PASS : askBecause(reason));
