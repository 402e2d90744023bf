import { literal, valuesOf } from '../programs/argument.ts';
import { optionValue, withRole } from '../programs/usage.ts';
import { contentOf, useFile } from './files.ts';
import { deeper, type Invocation, UNSEEN } from './state.ts';

/** Finds the lines that a program's own language hands to a shell. */
function shellLinesOf(program: string | undefined): RegExp | undefined {
  switch (program) {
    case 'vi':
    case 'vim':
    case 'nvim':
    case 'ex':
    case 'ed':
      return /^\+?:?(?:silent!? )?!(.+)/gm;
    case 'make':
      return /(?:^\t|: ?;)[@ -]{0,9}(.+)/gm;
    case 'expect':
      return /\bspawn ([^;\n]+)/g;
    default:
      return undefined;
  }
}

/** `vim -c '!git push'`, and a makefile that is piped in. */
export function runEmbedded({ args, usage, shell, scope }: Invocation): void {
  const lines = shellLinesOf(usage.command[0]);
  if (!lines) return;
  for (const [, line = ''] of [...valuesOf(args), scope.stdin?.text ?? ''].join('\n').matchAll(lines))
    scope.trace.interpret(line, shell, { ...deeper(scope), stdin: UNSEEN });
}

/** The header of a unified diff, or of the format that OpenAI's models give to `apply_patch`. */
const PATCHED =
  /^--- ([^\t\r\n]+)(?:\t.*)?\r?\n\+\+\+ ([^\t\r\n]+)|^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;

/** The files that a patch changes, where the line itself holds the patch. */
export function usePatched(call: Invocation): void {
  const { usage, shell, scope } = call;
  const given = withRole(usage, 'read', 'text').flatMap((arg) => [arg.value, contentOf(arg, shell, scope).text]);
  const strips = optionValue(usage, '-p')?.value !== '0';
  for (const [, ...names] of [scope.stdin?.text ?? '', ...given].join('\n').matchAll(PATCHED)) {
    for (const name of names) if (name) useFile('write', literal(strips ? name.replace(/^[ab]\//, '') : name), call);
  }
}
