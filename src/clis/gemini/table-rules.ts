import type { Source } from '../../model/config.ts';
import type { JsonObject } from '../../model/entry.ts';
import { EFFECTS } from '../../model/rule.ts';
import { stringsIn } from '../settings-file.ts';
import type { Condition, LoadedRule } from './config.ts';
import { canMatch, meaningOf } from './meaning.ts';
import { DECISIONS, type Table } from './policy-file.ts';
import { whyDropped } from './regex.ts';
import { shapesOf } from './regex-shapes.ts';
import { hasStrayStar, mcpToolName, meantTool, SHELL } from './tools.ts';

/** Why no tool has this name. */
export function whyNoTool(name: string): string | undefined {
  const meant = meantTool(name);
  if (meant) return `no tool is named ${name} here: it is ${meant}`;
  if (name.includes('(')) return 'this list takes the names of whole tools, with no arguments';
  return hasStrayStar(name) ? 'a `*` is a wildcard only alone, and in mcp_* and mcp_SERVER_*' : undefined;
}

/** A prefix is plain text, and must be followed by a space or the end. Gives the one that was meant. */
export const mendPrefix = (prefix: string): string => prefix.replace(/(?::| \.?)?\*$/, '').trimEnd();
/** `rm -rf *` and `git add *` may really be typed. */
export const isBadPrefix = (prefix: string): boolean =>
  mendPrefix(prefix) !== prefix && !/^rm .*\*$|^git add \*$/.test(prefix);
export const BAD_PREFIX = 'a prefix is plain text that ends at a word, so a final `*` or space is taken literally';

function conditionOf(fields: JsonObject): Condition {
  const [server] = stringsIn(fields.mcpName);
  const modes = stringsIn(fields.modes);
  const [argsPattern] = stringsIn(fields.argsPattern);
  return {
    tools: stringsIn(fields.toolName).map((tool) => (server ? mcpToolName(server, tool) : tool)),
    server,
    regex: fields.commandRegex ? `\\x00"command":"(?:${fields.commandRegex})` : argsPattern || undefined,
    modes: modes.length > 0 ? modes : undefined,
    special: 'subagent' in fields || 'toolAnnotations' in fields || fields.interactive === false,
    allowsRedirection: (fields.allowRedirection ?? fields.allow_redirection) as boolean | undefined,
    allowsSubstitution: (fields.allowCommandSubstitution ?? fields.allow_command_substitution) as boolean | undefined,
  };
}

/** The rules of one `[[rule]]` table: one for each of its prefixes. */
export function rulesOfTable(
  { fields, line, text }: Table,
  source: Omit<Source, 'line'>,
  tier: number,
  servers: string[],
): LoadedRule[] {
  const effect = EFFECTS.find((effect) => DECISIONS[effect] === fields.decision);
  if (!effect) return [];
  const shared = conditionOf(fields);
  const prefixes = fields.commandPrefix ? stringsIn(fields.commandPrefix) : [undefined];
  return prefixes.map((prefix): LoadedRule => {
    const condition = prefix === undefined ? shared : { ...shared, prefix, regex: undefined };
    const { tools, regex } = condition;
    const written = String(fields.commandRegex || regex);
    const read = regex === undefined ? undefined : shapesOf(regex);
    const shapes = read?.shapes.filter(canMatch);
    const rule = {
      ...source,
      line: () => line,
      effect,
      text: tools.join(', ') + (prefix !== undefined ? `(${prefix})` : regex ? ` /${written}/` : ''),
      condition,
      level: tier + (Number(fields.priority) || 0),
      address: text && prefixes.length === 1 ? { kind: 'lines' as const, path: [], value: text } : undefined,
    };
    const dropped = regex !== undefined && read && whyDropped(regex, written, read);
    if (dropped) return { ...rule, meaning: [], dead: { why: `Gemini CLI drops it, as ${dropped}` } };
    const reasons = tools.map(whyNoTool);
    const why =
      (reasons.every(Boolean) && reasons[0]) ||
      (shapes?.length === 0 &&
        'its pattern is searched for in the JSON of the call, where `^` and `$` cannot fit. Drop `^`, and write `"` for `$`') ||
      ((prefix !== undefined || fields.commandRegex) &&
        !tools.includes(SHELL) &&
        !tools.includes('*') &&
        `only ${SHELL} has a command`) ||
      (prefix !== undefined && isBadPrefix(prefix) && `${BAD_PREFIX}. Write "${mendPrefix(prefix)}"`);
    return why
      ? { ...rule, meaning: [], dead: { why } }
      : { ...rule, ...meaningOf(effect, condition, shapes, servers) };
  });
}
