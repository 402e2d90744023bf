import { effectsOf } from '../../engine/effects/index.ts';
import type { Setting } from '../../model/config.ts';
import type { Effects } from '../../model/effects.ts';
import type { Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { shortPath } from '../../text/path.ts';

/** A CLI hands its hooks the project's folder in a variable such as `CLAUDE_PROJECT_DIR`. */
function effectsFrom(cwd: string, { value }: Setting, { checkout, home }: Snapshot): Effects {
  const names = value.match(/\b[A-Z]+_PROJECT_DIR\b/g) ?? [];
  return effectsOf(value, { cwd, home, env: Object.fromEntries(names.map((name) => [name, checkout])) });
}

export const downloadsCode = (setting: Setting, snapshot: Snapshot): boolean =>
  effectsFrom(snapshot.checkout, setting, snapshot).actions.some(({ action }) => action === 'remote-code');

const scriptsOf = ({ files }: Effects): string[] =>
  files.flatMap(({ access, certain, path }) => (access === 'run' && certain ? path : []));

/** A hook that cannot start exits with a code that does not block, so the call goes ahead. */
export function whyFailsOpen(hook: Setting, snapshot: Snapshot): Pick<Finding, 'detail' | 'remedy'> | undefined {
  const folder = hook.runsIn ?? snapshot.checkout;
  const effects = effectsFrom(folder, hook, snapshot);
  // `gate.sh || exit 2` blocks then, and `[ -f gate.sh ] && gate.sh` is meant to be optional.
  if (effects.runs.some(({ program }) => ['exit', 'test', '[', '[['].includes(program))) return undefined;
  const scripts = scriptsOf(effects);
  const missing = scripts.find((path) => snapshot.disk.realpath(path) === undefined && !path.includes('node_modules'));
  if (missing) {
    const detail = `Its script ${shortPath(missing, snapshot)} is missing, so it stops nothing.`;
    return { detail, remedy: 'Restore the script, or remove the hook.' };
  }
  const elsewhere = hook.runsIn ? scripts : scriptsOf(effectsFrom(`${folder}/elsewhere`, hook, snapshot));
  const relative = scripts.find((path) => !elsewhere.includes(path));
  if (relative === undefined) return undefined;
  return {
    detail: `It names ${shortPath(relative, snapshot)} by a relative path, so in any other folder it stops nothing.`,
    remedy:
      'Start the path at the project\'s folder, as in "$CLAUDE_PROJECT_DIR"/... or "$(git rev-parse --show-toplevel)"/...',
  };
}
