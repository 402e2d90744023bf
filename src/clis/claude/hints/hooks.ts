import { elementsOf, isObject, valueAt } from '../../../documents/json-value.ts';
import type { Call } from '../../../model/call.ts';
import type { Json } from '../../../model/entry.ts';
import { declaresOurHook } from '../../common/hook-line.ts';
import { type ClaudeLayer, setting } from '../layers.ts';
import { mcpName } from '../rule.ts';

const TOOL_NAMES = {
  shell: 'Bash',
  edit: 'Edit',
  write: 'Write',
  read: 'Read',
  fetch: 'WebFetch',
} as const;

/** A matcher is a list of names or a regular expression. We run no user's expression: it might match. */
function mightMatch(matcher: Json | undefined, tool: string): boolean {
  if (typeof matcher !== 'string' || !/^[\w|, ]+$/.test(matcher)) return true;
  return matcher.split(/[|, ]/).includes(tool);
}

/** The first of the user's hooks in each file that Claude Code would run for this event and tool. */
export function hooksFor(
  event: string,
  { tool, input }: Call,
  layers: ClaudeLayer[],
): { layer: ClaudeLayer; line: number }[] {
  const name = tool === 'mcp' ? `mcp__${mcpName(input)}` : TOOL_NAMES[tool];
  const off = setting(layers, ['disableAllHooks']);
  const isOff = ({ scope }: ClaudeLayer): boolean =>
    off?.value === true && (scope !== 'managed' || off.layer.scope === 'managed');
  return layers.flatMap((layer) => {
    if (layer.problem || isOff(layer)) return [];
    const groups = elementsOf(valueAt(layer.value, ['hooks', event]));
    // `explain` gives our own hook's real answer, so that needs no hint.
    const index = groups.findIndex(
      (group) => isObject(group) && !declaresOurHook(group) && mightMatch(group.matcher, name),
    );
    return index < 0 ? [] : [{ layer, line: layer.lineOf(['hooks', event, index]) }];
  });
}
