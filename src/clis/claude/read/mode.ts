import { valueAt } from '../../../documents/json-value.ts';
import type { Place } from '../../../model/place.ts';
import { MODES, type Mode } from '../../../model/policy.ts';
import { shortPath } from '../../../text/path.ts';
import { type ClaudeLayer, ignoresMode, setting } from '../layers.ts';
import { autoIsOff } from '../match/context.ts';

export interface ModeChoice {
  mode: Mode;
  source: string;
  /** Nothing names a mode, so an interactive run starts in auto. */
  isUnset?: boolean;
}

const KEY = ['permissions', 'defaultMode'];

function chosen(layers: ClaudeLayer[], place: Place): ModeChoice {
  for (const layer of layers) {
    const value = layer.problem ? undefined : valueAt(layer.value, KEY);
    const mode = value === 'manual' ? 'default' : String(value);
    if (Object.hasOwn(MODES, mode) && !ignoresMode(layer, value))
      return { mode: mode as Mode, source: `set in ${shortPath(layer.file, place)}:${layer.lineOf(KEY)}` };
  }
  return { mode: 'default', source: 'no setting names one', isUnset: !autoIsOff(layers) };
}

/** The mode that Claude Code would run in, when started with `asked` or with none. */
export function modeOf(asked: Mode | undefined, layers: ClaudeLayer[], place: Place): ModeChoice {
  const choice = asked ? { mode: asked, source: 'from --mode' } : chosen(layers, place);
  const isOff =
    choice.mode === 'auto'
      ? autoIsOff(layers)
      : choice.mode === 'bypassPermissions' && setting(layers, ['permissions', 'disableBypassPermissionsMode']);
  return isOff ? { mode: 'default', source: `your settings disable ${choice.mode}` } : choice;
}
