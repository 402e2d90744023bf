import { type Argument, literal, type Stream, unknown, valuesOf } from '../programs/argument.ts';
import { withRole } from '../programs/usage.ts';
import { asShellText } from './command.ts';
import { contentOf } from './files.ts';
import { filledIn } from './find.ts';
import { concatenated, deeper, type Invocation, NOTHING, spend, UNSEEN } from './state.ts';

function itemsOf(input: Stream | undefined, byLine: boolean): Argument[] {
  if (input?.names) return input.names;
  if (!input?.complete) return [{ ...unknown('$(input)'), holds: input }];
  const items = byLine ? input.text.split(/[\n\0]/) : (input.text.match(/(?:'[^']*'|"[^"]*"|[^\s\0])+/g) ?? []);
  return items.filter(Boolean).map((item) => literal(item.replace(/'([^']*)'|"([^"]*)"/g, '$1$2')));
}

function inputOf({ usage, shell, scope }: Invocation): Stream | undefined {
  const [file] = withRole(usage, 'read');
  return file ? contentOf(file, shell, scope) : scope.stdin;
}

export function xargs(call: Invocation): Stream {
  const { usage, shell, scope } = call;
  const words = usage.rest?.args.length ? usage.rest.args : [literal('echo')];
  const replaces = call.args
    .slice(0, call.args.length - words.length)
    .some(({ value }) => /^(?:-i|--replace)$/.test(value));
  const placeholder = withRole(usage, 'placeholder')[0]?.value || (replaces ? '{}' : undefined);
  const byLine = placeholder !== undefined || call.args.some(({ value }) => /^(?:-0|--null|-d.*)$/.test(value));
  const items = itemsOf(inputOf(call), byLine);
  const commands = placeholder ? items.map((item) => filledIn(words, placeholder, item, call)) : [[...words, ...items]];
  const inner = { ...deeper(scope), stdin: undefined };
  return commands.map((command) => scope.trace.start(command, shell, inner).output).reduce(concatenated, NOTHING);
}

export function parallel(call: Invocation): Stream {
  const { usage, shell, scope } = call;
  const words = usage.rest?.args ?? [];
  const mark = words.findIndex(({ value }) => /^::::?\+?$/.test(value));
  const line = valuesOf(mark < 0 ? words : words.slice(0, mark)).join(' ');
  const items =
    mark < 0 ? itemsOf(inputOf(call), true) : words.slice(mark + 1).filter(({ value }) => !value.startsWith(':::'));
  const placeholder = withRole(usage, 'placeholder')[0]?.value || '{}';
  for (const item of items) {
    const around = (line.includes(placeholder) ? line : `${line} ${placeholder}`).split(placeholder);
    spend(scope, around.length * item.value.length);
    scope.trace.interpret(line ? around.join(asShellText([item])) : item.value, shell, {
      ...deeper(scope),
      stdin: undefined,
    });
  }
  return UNSEEN;
}
