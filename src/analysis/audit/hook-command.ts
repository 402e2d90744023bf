import { effectsOf } from '../../engine/effects/index.ts';
import type { Setting } from '../../model/config.ts';
import type { Effects } from '../../model/effects.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { shortPath } from '../../text/path.ts';
import type { Audited } from './audited.ts';

/** A CLI hands its hooks the project's folder in a variable such as `CLAUDE_PROJECT_DIR`. */
function effectsFrom(cwd: string, { value }: Setting, { checkout, home }: Snapshot): Effects {
  const names = value.match(/\b[A-Z]+_PROJECT_DIR\b/g) ?? [];
  return effectsOf(value, { cwd, checkout, home, env: Object.fromEntries(names.map((name) => [name, checkout])) });
}

export const downloadsCode = (setting: Setting, snapshot: Snapshot): boolean =>
  effectsFrom(snapshot.checkout, setting, snapshot).actions.some(({ action }) => action === 'remote-code');

const scriptsOf = ({ files }: Effects): string[] =>
  files.flatMap(({ access, certain, path }) => (access === 'run' && certain ? path : []));

/** Most programs exit with a code that does not block when their script is missing, so the call goes ahead. */
function outcomeOf({ runs }: Effects): string {
  const exitsWith2 = runs.some(({ program }) => /^(?:python[\d.]*|sh)$/.test(program));
  return exitsWith2 ? 'it checks nothing, and its error may block every call' : 'it stops nothing';
}

/** Many guides name these, but no CLI sets them. With a default, as in `${TOOL_INPUT:-$(cat)}`, that does no harm. */
const NEVER_SET = /\$\{?(CLAUDE_FILE_PATHS?|(?:CLAUDE_)?TOOL_INPUT\w*)\b(?!:?[-=][^}])/;

export function whyFailsOpen(
  hook: Setting,
  { cli, snapshot }: Audited,
): Pick<Finding, 'detail' | 'remedy'> | undefined {
  const folder = hook.runsIn ?? snapshot.checkout;
  const effects = effectsFrom(folder, hook, snapshot);
  const [scripts, outcome] = [scriptsOf(effects), outcomeOf(effects)];
  const empty = NEVER_SET.exec(hook.value)?.[1];
  // A script may read its standard input all the same.
  if (empty && scripts.length === 0 && !hook.value.includes(`${empty}=`)) {
    const detail = `${cli.title} does not set $${empty}, so a test of it stops nothing.`;
    return { detail, remedy: 'Read the call from the JSON on standard input, as with `jq -r .tool_input`.' };
  }
  // `gate.sh || exit 2` blocks then, and `[ -f gate.sh ] && gate.sh` is meant to be optional.
  if (effects.runs.some(({ program }) => ['exit', 'test', '[', '[['].includes(program))) return undefined;
  const missing = scripts.find((path) => snapshot.disk.realpath(path) === undefined && !path.includes('node_modules'));
  if (missing) {
    // Off Windows, `C:/x` is looked for at `/C/x`.
    const withDrive = missing.replace(/^\/(\w)\//, '$1:/');
    const shown = hook.value.replaceAll('\\', '/').includes(withDrive) ? withDrive : shortPath(missing, snapshot);
    const detail = `Its script ${shown} is missing, so ${outcome}.`;
    return { detail, remedy: 'Restore the script or correct its path, or remove the hook.' };
  }
  const remedy = `Start the path at "${cli.noProjectVariable ? '$(git rev-parse --show-toplevel)' : '$CLAUDE_PROJECT_DIR'}"/.`;
  // With a default, as in `${CLAUDE_PROJECT_DIR:-.}`, it may be unset.
  const unset = cli.noProjectVariable && /\$\{?([A-Z]+_PROJECT_DIR)\b(?!:?[-=])/.exec(hook.value)?.[1];
  if (unset && scripts.length > 0) return { detail: `${cli.title} does not set $${unset}, so ${outcome}.`, remedy };
  // git runs an alias such as `!sh gate.sh` at the top of the checkout.
  const elsewhere =
    hook.runsIn || /\balias\.[\w-]+=['"]?!/.test(hook.value)
      ? scripts
      : scriptsOf(effectsFrom(`${folder}/elsewhere`, hook, snapshot));
  const relative = scripts.find((path) => !elsewhere.includes(path));
  if (relative === undefined) return undefined;
  const detail = `It names ${shortPath(relative, snapshot)} by a relative path, so in any other folder ${outcome}.`;
  return { detail, remedy };
}
