import { isObject, stringsIn } from '../../documents/json-value.ts';
import type { ConfigFile } from '../../model/config.ts';
import type { JsonObject } from '../../model/entry.ts';
import { EFFECTS, type Effect } from '../../model/rule.ts';
import { type Meaning, withMeaning } from '../common/meaning.ts';
import type { Condition, LoadedRule } from './config.ts';
import { canMatch, meaningOf } from './meaning.ts';
import { DECISIONS, type RuleTable } from './policy-file.ts';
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
  const [prefix] = fields.commandPrefix ? stringsIn(fields.commandPrefix) : [];
  const regex = fields.commandRegex ? `\\x00"command":"(?:${fields.commandRegex})` : argsPattern || undefined;
  return {
    tools: stringsIn(fields.toolName).map((tool) => (server ? mcpToolName(server, tool) : tool)),
    server,
    prefix,
    regex: prefix === undefined ? regex : undefined,
    modes: modes.length > 0 ? modes : undefined,
    special: 'subagent' in fields || 'toolAnnotations' in fields || fields.interactive === false,
    allowsRedirection: (fields.allowRedirection ?? fields.allow_redirection) as boolean | undefined,
    allowsSubstitution: (fields.allowCommandSubstitution ?? fields.allow_command_substitution) as boolean | undefined,
  };
}

const ANCHORED = 'its pattern is searched for in the JSON of the call, where `^` and `$` fit only round the whole';

/** The part of a condition's expression that the user wrote. */
const writtenIn = ({ commandRegex }: JsonObject, { regex }: Condition): string => String(commandRegex || regex);

function meaningOrFlaw(effect: Effect, condition: Condition, written: string, servers: string[]): Meaning {
  const { tools, regex, prefix } = condition;
  const dead = (why: string): Meaning => ({ meaning: [], dead: { why } });
  const dropped = regex !== undefined && whyDropped(regex, written);
  if (dropped) return dead(`Gemini CLI drops it, as ${dropped}`);
  const reasons = tools.map(whyNoTool);
  if (reasons[0] && reasons.every(Boolean)) return dead(reasons[0]);
  const shapes = regex === undefined ? undefined : shapesOf(regex).shapes.filter(canMatch);
  if (shapes?.length === 0) return dead(ANCHORED);
  if (prefix !== undefined && !tools.includes(SHELL) && !tools.includes('*'))
    return dead(`only ${SHELL} has a command`);
  if (prefix !== undefined && isBadPrefix(prefix)) return dead(BAD_PREFIX);
  return meaningOf(effect, condition, shapes, servers);
}

const TERMS = /^(?:modes|subagent|toolAnnotations|interactive|allow_?(?:redirection|command_?substitution))$/i;

/** What else a table says of when it applies, as in ` [modes: default, allowRedirection: true]`. */
function termsOf(fields: JsonObject): string {
  const terms = Object.entries(fields)
    .filter(([key]) => TERMS.test(key))
    .map(([key, value]) => `${key}: ${isObject(value) ? JSON.stringify(value) : [value].flat().join(' ')}`);
  return terms.length > 0 ? ` [${terms.sort().join(', ')}]` : '';
}

/** The fields that its author must have meant, of those that are wrong. */
function correctionsOf({ toolName, commandRegex }: JsonObject, prefix: string | undefined): JsonObject {
  const tools = stringsIn(toolName);
  const meant = tools.map((tool) => meantTool(tool) ?? tool);
  const regex = stringsIn(commandRegex)[0];
  const unanchored = regex?.replace(/(^|\|)\^/g, '$1').replace(/(?<!\\)\$(?=$|[|)])/g, '"');
  return {
    ...(meant.join() !== tools.join() && { toolName: meant.length > 1 ? meant : meant.join() }),
    ...(prefix !== undefined && isBadPrefix(prefix) && { commandPrefix: mendPrefix(prefix) }),
    ...(unanchored !== regex && { commandRegex: unanchored }),
  };
}

/** A dead table comes with the spelling that would work, if there is one. */
function meaningOfTable(effect: Effect, fields: JsonObject, condition: Condition, servers: string[]): Meaning {
  const readAs = (fields: JsonObject, condition: Condition): Meaning => ({
    ...meaningOrFlaw(effect, condition, writtenIn(fields, condition), servers),
    // A headless run passes over it.
    ...(fields.interactive === true && effect === 'deny' && { partial: true }),
  });
  const found = readAs(fields, condition);
  if (!found.dead) return found;
  const corrections = correctionsOf(fields, condition.prefix);
  const corrected = { ...fields, ...corrections };
  const { dead, meaning, partial } = readAs(corrected, conditionOf(corrected));
  if (dead) return found;
  const spelling = Object.entries(corrections).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const meant = partial ? undefined : meaning;
  return { ...found, dead: { ...found.dead, spellings: [spelling.join(' and ')], meant } };
}

function textOf(fields: JsonObject, condition: Condition): string {
  const { tools, prefix, regex } = condition;
  const limit = prefix !== undefined ? `(${prefix})` : regex ? ` /${writtenIn(fields, condition)}/` : '';
  return tools.join(', ') + limit + termsOf(fields);
}

/** The rules of one `[[rule]]` table: one for each of its prefixes. */
export function rulesOfTable(
  { fields, line, text }: RuleTable,
  { scope, file, skipped }: ConfigFile,
  tier: number,
  servers: string[],
): LoadedRule[] {
  const effect = EFFECTS.find((effect) => DECISIONS[effect] === fields.decision);
  if (!effect) return [];
  const variants = fields.commandPrefix
    ? stringsIn(fields.commandPrefix).map((prefix) => ({ ...fields, commandPrefix: [prefix] }))
    : [fields];
  const level = tier + (Number(fields.priority) || 0);
  const address = text && variants.length === 1 ? { kind: 'lines' as const, path: [], value: text } : undefined;
  return variants.map((own) => {
    const condition = conditionOf(own);
    const text = textOf(own, condition);
    const rule = { scope, file, skipped, line: () => line, effect, level, address, condition, text };
    return withMeaning(rule, () => meaningOfTable(effect, own, condition, servers));
  });
}
