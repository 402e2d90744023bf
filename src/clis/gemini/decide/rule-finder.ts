import { literalIndex } from '../../../text/literal-index.ts';
import type { Condition, GeminiConfig, GeminiRule } from '../config.ts';
import { regexFinds } from '../regex.ts';
import { wordsOf } from '../regex-shapes.ts';
import { mcpToolName } from '../tools.ts';

/** A call as the policy engine sees it. Of its arguments we know only the one that matters. */
export interface ToolCall {
  name: string;
  server?: string;
  argument?: [key: string, value: string];
}

export interface RuleFinder {
  /** In the spelling of policy files. */
  mode: string;
  /** The highest rule that matches. */
  ruleFor(call: ToolCall): GeminiRule | undefined;
  /** The deny that keeps a tool from being offered to the model at all. */
  removalOf(call: ToolCall): GeminiRule | undefined;
}

export const hasPattern = (rule: GeminiRule | undefined): boolean =>
  (rule?.condition.prefix ?? rule?.condition.regex) !== undefined;

function namesTool({ tools, server: wanted }: Condition, { name, server }: ToolCall): boolean {
  if (wanted !== undefined && (server === undefined || (wanted !== '*' && wanted !== server))) return false;
  const wildcards = server === undefined ? [] : [mcpToolName('*', '*'), mcpToolName(server, '*')];
  return tools.some((tool) => tool === name || tool === '*' || wildcards.includes(tool));
}

function fitsArgument({ prefix, regex }: Condition, [key, value]: [string, string], json: string): boolean {
  if (prefix === undefined) return regex === undefined || regexFinds(regex, json);
  // In JSON a tab or a newline starts with a backslash, so neither ends a prefix.
  return key === 'command' && value.startsWith(prefix) && /^(?:[^\S\t\n\v\f\r]|"|$)/.test(value.charAt(prefix.length));
}

function build({ rules, mode: { name } }: GeminiConfig): RuleFinder {
  const mode = name === 'auto_edit' ? 'autoEdit' : name;
  // A prefix such as "git " is dead to its author, yet matches `git "a"`. A dead expression matches nothing.
  const active = rules
    .filter(({ skipped, dead, condition }) => !skipped && !(dead && condition.regex) && !condition.special)
    .filter(({ condition }) => condition.modes?.includes(mode) ?? true)
    .sort((a, b) => b.precedence - a.precedence);
  const filed = active.flatMap((rule) => {
    const shapes = rule.condition.shapes?.shapes ?? [JSON.stringify(rule.condition.prefix ?? '')];
    return shapes.map((shape) => ({
      rule,
      words: wordsOf(shape).filter((word) => !/^(command|file_path)$/.test(word)),
    }));
  });
  const candidates = literalIndex(filed, ({ words }) => words);
  const removals = new Map<string, GeminiRule | undefined>();
  return {
    mode,
    ruleFor(call) {
      const { argument } = call;
      const json = argument ? `{\0"${argument[0]}":${JSON.stringify(argument[1])}\0}` : '{}';
      return candidates(json.toLowerCase()).find(
        ({ rule: { condition } }) => namesTool(condition, call) && fitsArgument(condition, argument ?? ['', ''], json),
      )?.rule;
    },
    removalOf(call) {
      if (!removals.has(call.name)) {
        const top = active.find(
          (rule) => namesTool(rule.condition, call) && !(rule.effect === 'deny' && hasPattern(rule)),
        );
        removals.set(call.name, top?.effect === 'deny' ? top : undefined);
      }
      return removals.get(call.name);
    },
  };
}

const finders = new WeakMap<GeminiConfig, RuleFinder>();

export function finderFor(config: GeminiConfig): RuleFinder {
  if (!finders.has(config)) finders.set(config, build(config));
  return finders.get(config) as RuleFinder;
}
