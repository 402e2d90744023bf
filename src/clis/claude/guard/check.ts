import { identity } from '../../../documents/json.ts';
import { valueAt } from '../../../documents/json-value.ts';
import { canRun, locate } from '../../../engine/places.ts';
import type { Json } from '../../../model/entry.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Snapshot } from '../../../model/place.ts';
import { digest } from '../../../text/digest.ts';
import { LOCAL_SETTINGS } from '../files.ts';
import { trustedLayers } from '../layers.ts';
import { shellPath } from './entries.ts';
import { GUARD_FILE, GUARD_FILES, HOOK_LIST } from './files.ts';
import { switchedOff } from './switched-off.ts';

const REMEDY = 'Run `git setup-cli claude --hooks` in the main checkout.';
const ALWAYS_ASKS = 'so granted scripts prompt.';

/** The Node.js binary and the program that a recorded hook starts. */
async function startedBy(hook: Json): Promise<string[]> {
  const { parseCommandLine } = await import('../../../engine/shell/parse.ts');
  const handlers = valueAt(hook, ['hooks']);
  const command = Array.isArray(handlers) ? valueAt(handlers[0], ['command']) : undefined;
  const commands = parseCommandLine(String(command)).commands.map(({ words }) => words.map(({ value }) => value));
  return commands.find(([, program]) => program?.endsWith('/guard.cjs')) ?? [];
}

function programProblem(name: string, snapshot: Snapshot): Pick<Finding, 'file' | 'detail'> | false {
  const file = locate(snapshot, name);
  const bytes = snapshot.disk.read(file);
  if (!bytes) return { file, detail: `The guard's program is missing, ${ALWAYS_ASKS}` };
  const intact = snapshot.record.entries.some((entry) => entry.file === name && entry.value === digest(bytes));
  return !intact && { file, detail: "The guard's program was altered, so its answers cannot be trusted." };
}

export async function guardFindings(snapshot: Snapshot): Promise<Finding[]> {
  const hook = snapshot.record.entries.find(
    ({ file, path }) =>
      file === LOCAL_SETTINGS && path.length === HOOK_LIST.length && path.every((key, at) => key === HOOK_LIST[at]),
  );
  if (!hook) return [];
  const [settings, program] = [locate(snapshot, LOCAL_SETTINGS), locate(snapshot, GUARD_FILE)];
  const layer = trustedLayers(snapshot, snapshot.root).find(({ file }) => file === settings);
  const hooks = valueAt(layer?.document.value, HOOK_LIST);
  const index = Array.isArray(hooks) ? hooks.findIndex((other) => identity(other) === identity(hook.value)) : -1;
  const inHook = { file: settings, line: layer?.document.lineOf([...HOOK_LIST, index]) };

  const [node = '', started] = await startedBy(hook.value);
  const problems = [
    index < 0 && { ...inHook, detail: 'The hook is gone or was edited, so nothing checks the granted scripts.' },
    !canRun(node, snapshot) && { ...inHook, detail: `The hook needs ${node}, which cannot be run, ${ALWAYS_ASKS}` },
    started !== shellPath(program, snapshot) && { ...inHook, detail: `The hook still looks for ${started}.` },
    ...GUARD_FILES.map((file) => programProblem(file, snapshot)),
  ];
  return [
    ...problems.flatMap((problem): Finding | [] =>
      problem ? { code: 'guard-broken', name: '--hooks', remedy: REMEDY, ...problem } : [],
    ),
    ...switchedOff(snapshot, [...new Set([...snapshot.worktrees, snapshot.cwd])]),
  ];
}
