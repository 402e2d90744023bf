import type { ParameterOperation, Word } from 'unbash';
import { type Argument, isKnown, literal } from '../programs/argument.ts';
import { globTest, hasGlob } from './glob.ts';
import type { Possible, Scope, Shell } from './state.ts';

/** Of the environment only paths are used, so that no secret gets into the words. */
function inherited(name: string, shell: Shell, { trace, elsewhere }: Scope): string[] | undefined {
  const { home, env } = trace.surroundings;
  if (name === 'IFS') return [' \t\n'];
  if (name === 'HOME' || name === 'USERPROFILE') return [home];
  if (name === 'PWD') return shell.folders;
  if (name === 'OLDPWD') return shell.previous?.length ? shell.previous : undefined;
  const value = elsewhere ? undefined : env?.[name];
  if (typeof value === 'string' && /^(?:\/|[a-z]:\\)/i.test(value)) return [value];
  if (name === 'SHELL') return ['/bin/sh'];
  return /^(?:TMPDIR|TEMP|TMP)$/.test(name) ? ['/tmp'] : undefined;
}

/** Each list of words that a parameter may hold. Empty if that is not known. */
export function valuesOfParameter(name: string, shell: Shell, scope: Scope): Argument[][] {
  const position = /^[1-9]\d*$/.test(name) ? Number(name) : undefined;
  const set: Possible | undefined = shell.variables.get(position || name === '*' ? '@' : name);
  const outer = (): Argument[][] | undefined => inherited(name, shell, scope)?.map((value) => [literal(value)]);
  if (!set) return outer() ?? [];
  return set.flatMap((words) => (words ? [position ? words.slice(position - 1, position) : words] : (outer() ?? [[]])));
}

function trimmed(value: string, operator: string, pattern: string): string {
  const fits = globTest(pattern);
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  const fromStart = operator.startsWith('#');
  const cut = (operator.length === 2 ? lengths.reverse() : lengths).find((length) =>
    fits(fromStart ? value.slice(0, length) : value.slice(value.length - length)),
  );
  return fromStart ? value.slice(cut) : value.slice(0, value.length - (cut ?? 0));
}

const MOST_EDITED = 200;

/** `${X%.*}`, `${X/a/b}`, `${X:1:2}` and `${X,,}` on a known value. Undefined if it cannot be worked out. */
export function edited(
  arg: Argument,
  operation: ParameterOperation,
  text: (word: Word) => Argument,
): string | undefined {
  const { value } = arg;
  if (!isKnown(arg) || value.length > MOST_EDITED) return undefined;
  const known = (word: Word): string | undefined => {
    const operand = text(word);
    return isKnown(operand) && operand.value.length < 40 ? operand.value : undefined;
  };
  if (operation.type === 'Remove') {
    const pattern = known(operation.operand);
    return pattern === undefined ? undefined : trimmed(value, operation.operator, pattern);
  }
  if (operation.type === 'Replace' && /^\/+$/.test(operation.operator)) {
    const [pattern, replacement] = [known(operation.pattern), known(operation.replacement)];
    if (!pattern || hasGlob(pattern) || replacement === undefined) return undefined;
    return value[operation.operator === '/' ? 'replace' : 'replaceAll'](pattern, () => replacement);
  }
  if (operation.type === 'Slice') {
    const [offset, length] = [operation.offset, operation.length].map((word) => word && Number(known(word)));
    return Number.isNaN(offset) || Number.isNaN(length) ? undefined : value.slice(offset).slice(0, length);
  }
  if (operation.type !== 'CaseModification' || operation.operator.length < 2 || operation.operand?.text)
    return undefined;
  return operation.operator === ',,' ? value.toLowerCase() : value.toUpperCase();
}
