import { elementsOf, membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { NativeRule, Skipped } from '../../model/config.ts';
import type { Place } from '../../model/place.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';
import { withMeaning } from '../common/meaning.ts';
import type { Layer } from '../common/settings-file.ts';
import { expanded, type KeyValue, writtenAt } from './layers.ts';
import { meaningOf } from './meaning.ts';
import { type ParsedRule, parseRule, SHELL } from './tools.ts';

export interface QwenRule extends NativeRule, ParsedRule {
  /** It takes just this tool away, so one on `edit` spares `write_file`. */
  removesTool?: boolean;
}

const LISTS: [key: string, effect: Effect][] = [
  ['permissions.allow', 'allow'],
  ['tools.allowed', 'allow'],
  ['permissions.ask', 'ask'],
  ['permissions.deny', 'deny'],
  ['tools.exclude', 'deny'],
];
const CALL_TOOLS = [SHELL, 'read_file', 'edit', 'write_file', 'web_fetch'];

export function rulesOf(layers: Layer[], place: Place): QwenRule[] {
  const at = (key: string): KeyValue[] => writtenAt(layers, key.split('.'));
  const rule = (effect: Effect, text: string, spelling: string, { sourceAt }: KeyValue, index?: number): QwenRule => {
    const { scope, file, line, skipped } = index === undefined ? sourceAt() : sourceAt(index);
    const precedence = EFFECTS.indexOf(effect);
    return withMeaning({ scope, file, line, skipped, effect, text, precedence, ...parseRule(spelling) }, () =>
      meaningOf(spelling, effect, place),
    );
  };
  const listed = (written: KeyValue, effect: Effect, spell = (text: string): string => text): QwenRule[] =>
    elementsOf(written.value).flatMap((value, index) => {
      if (typeof value !== 'string' || !value.trim()) return [];
      const address = { kind: 'element' as const, path: written.path, value, index };
      return Object.assign(rule(effect, spell(value), spell(expanded(value, place)), written, index), { address });
    });
  const removal = (made: QwenRule): QwenRule => ({
    ...made,
    removesTool: true,
    partial: made.tool !== 'web_fetch' && made.tool !== SHELL,
  });

  const lists = LISTS.flatMap(([key, effect]) =>
    at(key).flatMap((written, index, all) => {
      const { value } = written;
      if (typeof value !== 'string') return listed(written, effect);
      // A lone string joins an earlier file's list. With none, it is read a character at a time.
      const joins = all.slice(0, index).some((earlier) => Array.isArray(earlier.value) && !earlier.sourceAt().skipped);
      const skipped: Skipped | undefined = joins ? undefined : { cause: 'unread', why: `${key} is not a list` };
      const made = rule(effect, value, value, written);
      return { ...made, skipped: made.skipped ?? skipped };
    }),
  );
  const disabled = at('tools.disabled').flatMap((written) =>
    listed(written, 'deny')
      .filter(({ name, tool, specifier }) => name === tool && !specifier)
      .map(removal),
  );
  const notCore = at('tools.core').flatMap((written) => {
    const kept = elementsOf(written.value).map((text) => parseRule(String(text)).tool);
    return CALL_TOOLS.filter((tool) => kept.length > 0 && !kept.includes(tool)).map((tool) =>
      removal(rule('deny', `${written.path.join('.')} without ${tool}`, tool, written)),
    );
  });
  const servers = new Set(
    layers.flatMap(({ value }) => membersOf(valueAt(value, ['mcpServers'])).map(([name]) => name)),
  );
  const ofServers = [...servers].flatMap((name) =>
    writtenAt(layers, ['mcpServers', name]).flatMap((written) => [
      ...(valueAt(written.value, ['trust']) === true
        ? [rule('allow', `mcpServers.${name}.trust`, `mcp__${name}`, written)]
        : []),
      ...stringsIn(valueAt(written.value, ['excludeTools'])).map((tool) =>
        rule('deny', `mcpServers.${name}.excludeTools ${tool}`, `mcp__${name}__${tool}`, written),
      ),
    ]),
  );
  const excluded = at('mcp.excluded').flatMap((written) => listed(written, 'deny', (name) => `mcp__${name}`));
  return [...lists, ...disabled, ...notCore, ...ofServers, ...excluded];
}
