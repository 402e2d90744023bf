import { groupBy } from '../../basics/collections.ts';
import type { Launch } from '../../clis/cli.ts';
import { ruleText, ruleWithEffect } from '../../engine/rules/text.ts';
import type { RunPlan } from '../../plan/items/run-plan.ts';
import { shellQuote } from '../../text/quote.ts';
import { maskArguments } from '../../text/secrets.ts';
import type { Paint } from './output.ts';
import { scriptLines } from './plan-text.ts';
import { remarkLines, rowLines, section } from './rows.ts';
import { safe, wrap } from './text.ts';

/** A word that is safe both to show and to paste: a control character is spelled out inside `$'...'`. */
const word = (text: string): string =>
  /[\p{C}\p{Zl}\p{Zp}]/u.test(text) ? `$'${safe(text.replace(/['\\]/g, '\\$&'))}'` : shellQuote(safe(text));

const commandLine = ({ env, command, args }: Launch): string =>
  [
    ...Object.entries(env).map(([name, value]) => `${name}=${word(value)}`),
    ...maskArguments([command, ...args]).map(word),
  ].join(' ');

/** Every line but the command is a shell comment. */
export function printedRun(plan: RunPlan): string[] {
  const files = Object.entries(plan.files).flatMap(([path, text]) => [
    `File ${safe(path)}`,
    ...text
      .trimEnd()
      .split('\n')
      .map((line) => `  ${safe(line)}`),
    '',
  ]);
  const remarks = remarkLines(plan, (_, text) => text).slice(1);
  return [...[...files, ...remarks].map((line) => `# ${line}`.trimEnd()), commandLine(plan)];
}

export function runLines(title: string, plan: RunPlan, cwd: string, paint: Paint): string[] {
  const missed = new Set(plan.notEnforced.map(({ rule }) => rule));
  const rules = plan.policy.rules.filter((rule) => !rule.standsIn && !missed.has(ruleWithEffect(rule)));
  const lines = [...groupBy(rules, ({ effect }) => effect)].flatMap(([effect, same]) => [
    `  ${effect}`,
    ...rowLines(
      same.map((rule) => ({ text: ruleText(rule), reason: rule.reason })),
      '+',
      'green',
      paint,
    ),
  ]);
  const { directories, mode } = plan.policy;
  const more = [...directories.map((folder) => `folder ${folder}`), ...(mode ? [`mode ${mode}`] : [])];
  return [
    ...section(
      `For this run of ${title} only; no settings change`,
      [...lines, ...more.flatMap((line) => wrap(line, '  '))],
      paint,
    ),
    ...scriptLines(plan.scripts, cwd, paint),
    ...remarkLines(plan, paint),
  ].slice(1);
}
