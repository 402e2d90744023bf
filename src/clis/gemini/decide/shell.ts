import type { Decision } from '../../../model/call.ts';
import type { GeminiConfig, GeminiRule } from '../config.ts';
import { SHELL } from '../tools.ts';
import { lineOf, type ParsedLine } from './line.ts';
import { finderFor, hasPattern } from './rule-finder.ts';
import { isDangerous, isSafe, runsGit, tokensOf } from './safe-commands.ts';
import { builtIn, byRule, type Judged } from './verdicts.ts';

const MOST_WRAPPERS = 5;
/** What it strips before it looks at a command. It finds other spellings of a wrapper too, but trusts them less. */
const PLAIN_WRAPPER = /^(?:[^\s'"]*\/)?(?:ba|z)?sh\s+-c\s/;

type JudgedCommand = Judged & { text: string };

interface JudgedLine extends Judged {
  /** The commands in it, and those that they have a shell run. */
  inner: JudgedCommand[];
}

const ask = (reason: string): Judged => ({ verdict: 'ask', reason });

/** Why an allow still prompts. */
function downgrade(
  line: ParsedLine,
  mode: string,
  rule: GeminiRule | undefined,
  outer?: GeminiRule,
): Judged | undefined {
  const allows = (key: 'allowsRedirection' | 'allowsSubstitution'): boolean | undefined =>
    rule ? (rule.condition[key] ?? outer?.condition[key]) : mode === 'yolo';
  const isLenient = (...modes: string[]): boolean => !hasPattern(rule) && modes.includes(mode);
  if (line.redirects && !allows('allowsRedirection') && !isLenient('autoEdit', 'yolo')) return ask('it has a redirect');
  if (line.substitutes && !allows('allowsSubstitution') && !isLenient('yolo')) return ask('it has a substitution');
  return undefined;
}

export function decideShell(config: GeminiConfig, input: string): Decision {
  const { mode, ruleFor } = finderFor(config);
  const known = new Map<string, JudgedLine & { line: ParsedLine }>();

  /** A prompt that no allow without a pattern lifts. */
  function suspicion(tokens: string[]): Judged | undefined {
    if (!config.trusted && runsGit(tokens)) return ask('git always prompts in a folder that is not trusted');
    return mode !== 'yolo' && isDangerous(tokens) ? ask('it is on the built-in list of dangerous commands') : undefined;
  }

  /** `usesLists` is for the built-in lists of safe and dangerous commands, which judge only whole lines. */
  function judge(text: string, line: ParsedLine, usesLists: boolean, depth: number): JudgedLine {
    const rule = ruleFor({ name: SHELL, argument: ['command', text] });
    const matched = rule ? byRule(rule) : builtIn('shell', mode);
    if (matched.verdict === 'deny') return { ...matched, inner: [] };
    if (depth >= MOST_WRAPPERS) return { ...ask('it is wrapped too deeply'), inner: [] };
    if (line.commands.length === 0) {
      const verdict = mode !== 'yolo' ? 'ask' : hasPattern(rule) ? 'deny' : 'allow';
      return { verdict, reason: 'Gemini CLI finds no command in it', inner: [] };
    }
    const tokens = hasPattern(rule) ? [] : tokensOf(text);
    const suspected = suspicion(tokens);
    const isReadOnly = usesLists && matched.verdict === 'ask' && !line.expands && isSafe(tokens, config.place);
    const listed =
      (usesLists && suspected) ||
      (isReadOnly ? { verdict: 'allow' as const, reason: 'it is on the built-in list of safe commands' } : matched);
    const lowered = downgrade(line, mode, rule);

    const judgeInner = (inner: string, lists: boolean, deeper: number): JudgedCommand => {
      const { verdict, reason, rule: own, line } = judgeOnce(inner, lists, depth + deeper);
      const late = verdict === 'allow' && deeper === 0 && downgrade(line, mode, own, rule);
      return { text: inner, ...(late || { verdict, reason, rule: own }) };
    };
    const inner = line.commands.flatMap(({ text: own, script }) => [
      ...(own === text ? [] : [judgeInner(own, false, 0)]),
      ...(script?.trim() ? [judgeInner(script.trim(), !PLAIN_WRAPPER.test(own) && !hasPattern(rule), 1)] : []),
    ]);
    const denied = inner.find(({ verdict }) => verdict === 'deny');
    const asked = inner.find(({ verdict }) => verdict === 'ask');
    if (denied) return { ...denied, inner };
    if (listed.verdict === 'allow') return { ...(lowered ?? asked ?? listed), inner };
    // A line that no pattern matched runs if a pattern allows each command in it.
    const isGranted = inner.length > 0 && inner.every(({ verdict, rule }) => verdict === 'allow' && hasPattern(rule));
    const isBare = line.commands.some((command) => command.text === text && !PLAIN_WRAPPER.test(text));
    if (!isGranted || isBare || hasPattern(rule)) return { ...(rule || !asked ? listed : asked), inner };
    return { ...(lowered ?? suspected ?? (inner.at(-1) as JudgedCommand)), inner };
  }

  function judgeOnce(text: string, usesLists: boolean, depth: number): JudgedLine & { line: ParsedLine } {
    const key = `${usesLists} ${depth} ${text}`;
    if (!known.has(key)) {
      // Where we split a line otherwise than its own parser would, a command could hold itself.
      const line = lineOf(text);
      known.set(key, { ...ask('Gemini CLI finds no command in it'), inner: [], line });
      known.set(key, { ...judge(text, line, usesLists, depth), line });
    }
    return known.get(key) as JudgedLine & { line: ParsedLine };
  }

  const { verdict, reason, rule, inner } = judgeOnce(input, true, 0);
  const whole = { text: input, verdict, reason, rule };
  if (inner.length < 2) return { verdict, parts: [whole] };
  const explains = verdict === 'allow' || inner.some((part) => part.verdict === verdict);
  return { verdict, parts: explains ? inner : [...inner, whole] };
}
