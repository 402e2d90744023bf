import { oncePer } from '../../../basics/collections.ts';
import { remembering } from '../../../basics/remembering.ts';
import { literalIndex } from '../../../text/literal-index.ts';
import type { Condition, GeminiConfig, GeminiRule } from '../config.ts';
import { regexFinds } from '../regex.ts';
import { shapesOf, wordsOf } from '../regex-shapes.ts';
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

/** `json` is the call's arguments, as an expression sees them. */
function fitsArgument({ prefix, regex }: Condition, [key, value]: [string, string], json: string): boolean {
  if (prefix === undefined) return regex === undefined || regexFinds(regex, json);
  // In JSON a tab or a newline starts with a backslash, so neither ends a prefix.
  return key === 'command' && value.startsWith(prefix) && /^(?:[^\S\t\n\v\f\r]|"|$)/.test(value.charAt(prefix.length));
}

/** A prefix such as "git " is dead to its author, yet matches `git "a"`. A dead expression matches nothing. */
const canMatch = (rule: GeminiRule): boolean => rule.condition.regex === undefined || !rule.dead;

/** Finds the few rules whose words are all in a call, so that no other expression is compiled. */
function indexOf(rules: GeminiRule[]): (json: string) => { rule: GeminiRule }[] {
  const filed = rules.flatMap((rule) => {
    const { regex, prefix = '' } = rule.condition;
    return (regex === undefined ? [JSON.stringify(prefix)] : shapesOf(regex).shapes).map((shape) => ({ rule, shape }));
  });
  return literalIndex(filed, ({ shape }) =>
    wordsOf(shape).filter((word) => word !== 'command' && word !== 'file_path'),
  );
}

export const finderFor = oncePer(({ rules, mode: { name } }: GeminiConfig): RuleFinder => {
  const mode = name === 'auto_edit' ? 'autoEdit' : name;
  const active = rules
    .filter(({ skipped, condition }) => !skipped && !condition.special && (condition.modes?.includes(mode) ?? true))
    .sort((a, b) => b.precedence - a.precedence);
  const rulesOn = remembering((server: string | undefined) =>
    remembering((name: string) => {
      const own = active.filter(({ condition }) => namesTool(condition, { name, server }));
      const top = own.find((rule) => !(rule.effect === 'deny' && hasPattern(rule)) && canMatch(rule));
      const candidatesFor = indexOf(own);
      const highest = remembering((key: string | undefined) =>
        remembering((value: string) => {
          const json = key === undefined ? '{}' : `{\0"${key}":${JSON.stringify(value)}\0}`;
          const fits = (rule: GeminiRule): boolean =>
            canMatch(rule) && fitsArgument(rule.condition, [key ?? '', value], json);
          return candidatesFor(json.toLowerCase()).find(({ rule }) => fits(rule))?.rule;
        }),
      );
      return { highest, removal: top?.effect === 'deny' ? top : undefined };
    }),
  );
  return {
    mode,
    ruleFor({ name, server, argument }) {
      return rulesOn(server)(name).highest(argument?.[0])(argument?.[1] ?? '');
    },
    removalOf: ({ name, server }) => rulesOn(server)(name).removal,
  };
});
