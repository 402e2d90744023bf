import { Refusal } from '../../basics/errors.ts';
import { ACTIONS } from '../../engine/actions/table.ts';
import type { Place } from '../../model/place.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import { aboutRule, checkRecordable, makeRule, parseRule, toolNamed } from '../../policy/formats/rule-text.ts';
// biome-ignore lint/style/noRestrictedImports: people type rules in Claude Code's spelling too.
import { importRule } from '../claude/as-policy.ts';

/** `Write(path)` is left to the policy's spelling, where it works. */
const CLAUDE_TOOL =
  /^(?:Bash|Edit|Read|WebFetch|PowerShell|WebSearch|Agent|Task|Skill|Glob|Grep|NotebookEdit)(?:$|[(:])|^Write\(\w+:/;

/** Bare text that is more likely something else than a command, with the spellings to choose from. */
function otherReadings(text: string, effect: Effect): string[] {
  const [, first = '', rest] = /^(\w+)[ :]+([^\s*].*)$/.exec(text) ?? [];
  const tool = /^(?:bash|command)$/.test(first) ? undefined : toolNamed(first);
  if (tool) return [`${tool}(${rest})`];
  if (effect !== 'allow' && text !== 'sudo' && Object.hasOwn(ACTIONS, text)) return [`action(${text})`];
  const host = /^https?:\/\/([^\s/:]+)\S*$|^((?:[\w*-]+\.)+(?:com|org|net|io|dev|ai|app))$/.exec(text);
  if (host) return [`fetch(${host[1] ?? host[2]})`];
  const isPath =
    /^\S*(?:\*\*|\/\*?$)\S*$|^(?:~\/|\*)?\.\w[^\s/]*$|^~\/\.\S+$|^\S+\.(?:env|json|ya?ml|toml|md|txt|pem|key|lock)$/.test(
      text,
    );
  return isPath ? [`read(${text})`, `edit(${text})`] : [];
}

function bareCommand(text: string, effect: Effect): Rule {
  const readings = otherReadings(text, effect);
  if (readings.length > 0) {
    throw new Refusal('it may not be a command', `Write ${readings.join(' or ')}, or shell(${text}) for a command.`);
  }
  // Whoever denies `git push` means `git push origin` too. An allow stays as narrow as it was typed.
  return makeRule(effect, 'shell', effect === 'allow' || text.endsWith('*') ? text : `${text}:*`);
}

/** One rule from the command line: `shell(just check:*)`, `Bash(just check *)` or `just check *`. */
export function parseTypedRule(
  typed: string,
  effect: Effect,
  place: Pick<Place, 'cwd' | 'root' | 'home' | 'disk'>,
): Rule[] {
  const text = typed.trim();
  if (text === '')
    throw new Refusal('the rule is empty.', "Give a command, as in 'just check *', or a rule such as read(.env).");
  checkRecordable(text);
  if (CLAUDE_TOOL.test(text)) return aboutRule(text, () => importRule(text, effect, place));
  // `bash` and `command` are programs too, and the narrower reading is the safe one for an allow.
  const isWholeTool = toolNamed(text) !== undefined && !/^(?:bash|command)$/.test(text);
  if (isWholeTool || /^mcp__|^action$|^[\w-]+\(|^\w+ \(.*\)$/i.test(text)) return [parseRule(text, effect)];
  return [aboutRule(text, () => bareCommand(text, effect))];
}
