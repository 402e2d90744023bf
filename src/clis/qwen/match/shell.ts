import type { PartDecision } from '../../../model/call.ts';
import type { Place } from '../../../model/place.ts';
import { shortPath } from '../../../text/path.ts';
import type { QwenRule } from '../rules.ts';
import { SHELL } from '../tools.ts';
import { commandsOf, matchedText, unwrapped } from './line.ts';
import { type Operation, operationsOf } from './operations.ts';
import { safetyOf } from './read-only.ts';
import type { RuleSet } from './rule-set.ts';

export const byRule = (
  text: string,
  rule: QwenRule,
  reason = `${rule.effect === 'deny' ? 'a' : 'an'} ${rule.effect} rule matches`,
): PartDecision => ({
  text,
  verdict: rule.effect,
  reason,
  rule,
});

/** What the path and host rules say of the files and URLs in a text. An allow lets no command run. */
function ofOperations(text: string, operations: Operation[], rules: RuleSet, place: Place): PartDecision[] {
  return operations.flatMap(({ tool, target, afterUnknownCd }): PartDecision[] => {
    const rule = rules.find(tool, target);
    const doubt = afterUnknownCd && (rule?.effect ?? 'allow') === 'allow' ? rules.anyRestriction(tool) : undefined;
    if (doubt)
      return [{ ...byRule(text, doubt, 'it cannot tell the folder, so a path rule may apply'), verdict: 'ask' }];
    return rule ? [byRule(text, rule, `it uses ${tool === 'web_fetch' ? target : shortPath(target, place)}`)] : [];
  });
}

const strictest = (parts: PartDecision[]): PartDecision | undefined =>
  parts.find(({ verdict }) => verdict === 'deny') ?? parts.find(({ verdict }) => verdict === 'ask');

function byDefault(text: string, judged: string): PartDecision {
  if (safetyOf(judged) === 'reads') return { text, verdict: 'allow', reason: 'it only reads' };
  const words = matchedText(text);
  const isSpellable = words !== '' && words === text && !/[*$`()<>]/.test(words);
  return { text, verdict: 'ask', reason: 'no rule allows it', ...(isSpellable && { grant: `${SHELL}(${words})` }) };
}

/** What the rules and the list of readers say of a line, before the mode has its say. */
export function judgeLine(line: string, operations: Operation[], rules: RuleSet, place: Place): PartDecision[] {
  const texts = commandsOf(line);
  const overall = ofOperations(line, operations, rules, place);
  const found = texts.map((text) => {
    const rule = rules.find(SHELL, matchedText(text));
    // Each command is also judged as if no `cd` came before it.
    const files =
      texts.length === 1 ? overall : ofOperations(text, operationsOf(text, place.cwd, place.home), rules, place);
    return { text, own: rule && byRule(text, rule), files };
  });
  if (overall.length === 0 && found.every(({ own, files }) => !own && files.length === 0)) {
    const inner = unwrapped(line);
    if (inner && /\$\(|`|[<>]\(/.test(line)) return [{ text: line, verdict: 'ask', reason: 'it holds a substitution' }];
    const whole = byDefault(line, inner ?? line);
    const parts = whole.verdict === 'ask' && texts.length > 1 ? texts.map((text) => byDefault(text, text)) : [];
    return strictest(parts) ? parts : [whole];
  }
  // After a `cd`, a command that no rule names runs only if the whole line just reads.
  const whole =
    texts.length > 1 && texts.some((text) => /^(?:cd|pushd)(?:\s|$)/.test(text)) ? byDefault(line, line) : undefined;
  const afterCd = (text: string): PartDecision | undefined =>
    whole && {
      text,
      verdict: whole.verdict,
      reason: whole.verdict === 'ask' ? 'no rule allows it, and the line changes folder' : whole.reason,
    };
  const parts = found.map(
    ({ text, own, files }) =>
      strictest([...(own ? [own] : []), ...files]) ?? own ?? afterCd(text) ?? byDefault(text, text),
  );
  const restriction = strictest(overall);
  return restriction && !parts.some(({ rule }) => rule === restriction.rule) ? [...parts, restriction] : parts;
}
