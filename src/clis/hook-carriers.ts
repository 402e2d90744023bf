import type { Snapshot } from '../model/place.ts';
import { carrier as claude } from './claude/hook/carrier.ts';
import type { Launch, RunRequest } from './cli.ts';
import { carrier as codex } from './codex/hook/carrier.ts';
import { dialectOf } from './hook-dialects.ts';
import { carrier as opencode } from './opencode/hook/carrier.ts';
import { carrier as qwen } from './qwen/hook/carrier.ts';
import { type Carrier, runRecord, runSite, whyNoHook } from './shared/hook-run.ts';

/**
 * Text says why there is none. Copilot is not here: the hook is all that holds its rules, so its own `launch` carries it.
 */
const CARRIERS: Record<string, Carrier | string> = {
  claude,
  codex,
  // It reads a settings file that a variable names only if root owns every folder above it.
  gemini: 'Gemini CLI takes no hook for a single run.',
  opencode,
  qwen,
};

/**
 * A launch that also takes the hook, with the run's rules. `whyNot` is set, and the launch unchanged, where the hook
 * would not run. Undefined for a CLI that has nothing to add.
 */
export function withHook(
  cli: string,
  launch: Launch,
  request: RunRequest,
  snapshot: Snapshot,
): { launch: Launch; whyNot?: string } | undefined {
  const carrier = CARRIERS[cli];
  if (!carrier) return undefined;
  if (typeof carrier === 'string') return { launch, whyNot: carrier };
  const whyNot = whyNoHook(carrier, request.args, snapshot);
  if (whyNot) return { launch, whyNot };
  const files = { ...launch.files, ...runRecord(cli, request, snapshot) };
  return { launch: carrier.carry({ ...launch, files }, runSite(cli, dialectOf(cli), request.folder, snapshot)) };
}
