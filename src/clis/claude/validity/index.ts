import type { SyntaxProblem } from '../../../basics/errors.ts';
import type { JsonDocument, KeyPath } from '../../../documents/json-read.ts';
import { isObject } from '../../../documents/json-value.ts';
import type { JsonObject } from '../../../model/entry.ts';
import { type WrongValue, wrongValueIn } from './shape.ts';
import { strayHook } from './stray-hooks.ts';
import { SHAPES } from './table.ts';

const dotted = (path: KeyPath): string =>
  path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .slice(1);

function wrongValue(settings: JsonObject): WrongValue | undefined {
  for (const [key, value] of Object.entries(settings)) {
    const wrong = Object.hasOwn(SHAPES, key) && wrongValueIn(value, JSON.parse(SHAPES[key] ?? ''), [key]);
    if (wrong) return wrong;
  }
  return undefined;
}

/** Why Claude Code ignores this whole file, its deny rules included. Undefined if it reads it. */
export function problemIn({ value, problem, lineOf }: JsonDocument): SyntaxProblem | undefined {
  if (problem || value === undefined) return problem;
  if (!isObject(value)) return { line: lineOf([]), cause: 'a top level that is not an object', fix: 'Make it {...}.' };
  const stray = strayHook(value);
  if (stray) {
    const fix = 'Write hooks as "hooks": {"PreToolUse": [{"matcher": ..., "hooks": [...]}]}, or remove it.';
    return { line: lineOf(stray), cause: `a hook in the wrong place, at "${dotted(stray)}"`, fix };
  }
  const wrong = wrongValue(value);
  return wrong && { line: lineOf(wrong.path), cause: `a wrong value for "${dotted(wrong.path)}"`, fix: wrong.fix };
}
