import { readFileSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { ANSWERED, DEADLINE_SECONDS, FOLDER_NAME, type Level, RECORD_NAME } from '../clis/common/hook-files.ts';
import { answererFor, nativeJudge } from '../clis/hook-answer.ts';
import { dialectOf } from '../clis/hook-dialects.ts';
import { nativeRulesOf } from '../clis/hook-rules.ts';
import { matchesRegex } from '../engine/judge/regex.ts';
import { sceneOf } from '../engine/judge/scene.ts';
import { quoted } from '../engine/judge/wording.ts';
import { openDisk, realpath, stat } from '../host/disk.ts';
import type { HookAnswer } from '../model/call.ts';
import type { World } from '../model/hook.ts';
import { wasAsked } from './asked.ts';
import { recordIn } from './record.ts';

/** Which hook this is. */
export interface Installed {
  cli: string;
  level: Level;
  /** Holds its record. */
  folder: string;
  /** Tells apart two declarations of one hook, as when two machines have each added theirs to shared dotfiles. */
  label?: string;
}

function worldOf({ cli, level, folder }: Installed): World {
  const { env, platform } = process;
  const home = (platform === 'win32' ? env.USERPROFILE : env.HOME) || process.getBuiltinModule('node:os').homedir();
  const real = realpath(folder) ?? folder;
  if (level === 'repository' && !stat(join(real, RECORD_NAME))) throw new Error('its record is gone');
  const own = recordIn(real, cli, level === 'repository' ? dirname(real) : undefined);
  return {
    ...{ env, platform, home: realpath(home) ?? home, uid: process.getuid?.(), disk: openDisk() },
    applied: own ? [own] : [],
    appliedIn: level === 'run' ? undefined : (commonDir) => recordIn(join(commonDir, FOLDER_NAME), cli, commonDir),
    // Named only here, its part loads only for a search that reaches a denied file.
    matchesRegex: (...args) => matchesRegex(...args),
  };
}

function answer(hook: Installed, payload: string): HookAnswer | undefined {
  const { cli } = hook;
  const use = dialectOf(cli).useOf(JSON.parse(payload), { cwd: process.cwd(), env: process.env });
  if (!use || use.accesses.length === 0) return undefined;
  const native = nativeJudge(() => nativeRulesOf(cli));
  return answererFor(cli, use, worldOf(hook), native)(use.accesses);
}

/** Only a script can be stopped in the middle of its work. */
function inTime<T>(gitSetupCliWork: () => T): T {
  Object.assign(globalThis, { gitSetupCliWork });
  return new Script('gitSetupCliWork()').runInThisContext({ timeout: DEADLINE_SECONDS * 1000 });
}

/** Whether the user-level hook has nothing to enforce here, so that a call which it cannot read is not its business. */
function isIdle(hook: Installed): boolean {
  try {
    return (
      hook.level === 'global' &&
      sceneOf({ start: process.cwd(), cwd: process.cwd() }, worldOf(hook)).recordsAt().length === 0
    );
  } catch {
    return false;
  }
}

/** The reply to one call, in the CLI's own shape. Empty leaves the call to the CLI. It fails closed. */
export function respond(hook: Installed, payload: string): string {
  const { reply, asking, promptsPerHook } = dialectOf(hook.cli);
  try {
    const found = inTime(() => answer(hook, payload));
    const isRepeat = promptsPerHook && found?.effect === 'ask' && wasAsked(payload, `${hook.folder} ${hook.label}`);
    return found && !isRepeat ? reply(found) : '';
  } catch (error) {
    if (isIdle(hook)) return '';
    const reason = `The hook cannot check this call (${quoted((error as Error).message)}). Try a simpler one. If every call fails, the user can restore its ${RECORD_NAME}, or delete the folder ${quoted(hook.folder)}.`;
    return reply({ effect: asking === 'cannot' ? 'deny' : 'ask', reason });
  }
}

export function main([cli = '', level, folder = '', label]: string[]): never {
  const reply = respond({ cli, level: level as Level, folder, label }, readFileSync(0, 'utf8'));
  if (reply) writeSync(1, reply);
  process.exit(ANSWERED);
}
