import { valueAt } from '../../../documents/json-value.ts';
import { MODES, type Mode } from '../../../model/policy.ts';
import { type ClaudeLayer, setting } from '../layers.ts';
import { autoIsOff } from '../match/context.ts';

export interface ModeChoice {
  mode: Mode;
  source: string;
  /** Nothing names a mode, so an interactive run starts in auto. */
  isUnset?: boolean;
}

const KEY = ['permissions', 'defaultMode'];

function chosen(layers: ClaudeLayer[], show: (layer: ClaudeLayer, line: number) => string): ModeChoice {
  for (const layer of layers) {
    const value = layer.inert ? undefined : valueAt(layer.document.value, KEY);
    const inProject = layer.scope === 'local' || layer.scope === 'shared';
    const mode = value === 'manual' ? 'default' : String(value);
    // A project's file cannot turn the prompts off.
    if (!Object.hasOwn(MODES, mode) || (inProject && (value === 'bypassPermissions' || value === 'auto'))) continue;
    return {
      mode: mode as Mode,
      source: `set in ${show(layer, layer.document.lineOf(KEY))}`,
    };
  }
  return { mode: 'default', source: 'no setting names one', isUnset: !autoIsOff(layers) };
}

/** The mode that Claude Code would run in, when started with `asked` or with none. */
export function modeOf(
  asked: Mode | undefined,
  layers: ClaudeLayer[],
  show: (layer: ClaudeLayer, line: number) => string,
): ModeChoice {
  const choice = asked ? { mode: asked, source: 'from --mode' } : chosen(layers, show);
  const isOff =
    choice.mode === 'auto'
      ? autoIsOff(layers)
      : choice.mode === 'bypassPermissions' && setting(layers, ['permissions', 'disableBypassPermissionsMode']);
  return isOff ? { mode: 'default', source: `your settings disable ${choice.mode}` } : choice;
}
