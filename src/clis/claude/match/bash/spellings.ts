import type { SimpleCommand } from '../../../../engine/shell/parse.ts';
import { type Word, withExpansions } from '../../../../engine/shell/word.ts';
import { shellQuote } from '../../../../text/quote.ts';
import { among } from '../words.ts';
import { isWrapper, type Peeled, peelWrappers } from './wrappers.ts';

/** Variables that an allow rule looks past. */
const isHarmlessVariable = among(`
  GOEXPERIMENT GOOS GOARCH CGO_ENABLED GO111MODULE RUST_BACKTRACE RUST_LOG NODE_ENV PYTHONUNBUFFERED
  PYTHONDONTWRITEBYTECODE PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTEST_DEBUG ANTHROPIC_API_KEY LANG LANGUAGE LC_TIME CHARSET TERM
  COLORTERM NO_COLOR FORCE_COLOR TZ LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS GCC_COLORS TIME_STYLE BLOCK_SIZE BLOCKSIZE
  COLUMNS LINES CLICOLOR CLICOLOR_FORCE CI DEBIAN_FRONTEND GIT_TERMINAL_PROMPT`);

export const hasHarmlessVariables = ({ assignments }: SimpleCommand): boolean =>
  assignments.every(({ name, value }) => isHarmlessVariable(name) && /^[\w./:-]+$/.test(value.text));

export const valuesOf = (words: Word[]): string[] => words.map(({ value }) => value);

/** The wrappers that an allow rule looks past, each with the options that it may have. */
const HARMLESS_WRAPPERS: Record<string, RegExp> = {
  timeout: /^(?:.* )?\d+(?:\.\d+)?[smhd]?$/,
  nice: /^(?:-n -?\d+|-\d+)?$/,
  stdbuf: /^-[ioe]\w+(?: -[ioe]\w+)*$/,
  command: /^(?:-p|--)?$/,
  time: /^$/,
  nohup: /^$/,
  builtin: /^$/,
  noglob: /^$/,
};

/** The command inside the wrappers that `accept` takes. A wrapper that is named by its path is not one. */
export function unwrapped(words: Word[], accept: (peeled: Peeled) => boolean = isHarmless): Word[] {
  if (!isWrapper(words[0]?.value)) return words;
  let inner = words;
  peelWrappers(words, (peeled) => {
    if (inner[0]?.value !== peeled.wrapper || !accept(peeled)) return false;
    inner = peeled.words;
    return true;
  });
  return inner;
}

export const isHarmless = ({ wrapper, own }: Peeled): boolean =>
  HARMLESS_WRAPPERS[wrapper]?.test(valuesOf(own).join(' ')) ?? false;

/** The command that the built-in checks look at: `rm x` in `env nice rm x`. */
export const innerCommand = (words: Word[]): Word[] => unwrapped(words, isSeenThrough);

const isSeenThrough = (peeled: Peeled): boolean => peeled.wrapper === 'env' || isHarmless(peeled);

const settings = ({ assignments }: SimpleCommand): string[] =>
  assignments.map(({ name, value }) => `${name}=${value.text}`);

/** As typed, less its redirects. A here-string stays. */
function typed(command: SimpleCommand): string {
  const { text, words, redirects } = command;
  if (redirects.length === 0) return text;
  const strings = redirects.flatMap(({ operator, target }) => (operator === '<<<' ? [`<<< ${target.text}`] : []));
  const leading = /^\d*[<>]/.test(text) ? [text.slice(0, 2)] : [];
  return [...leading, ...settings(command), ...words.map((word) => word.text), ...strings].join(' ');
}

/** The texts that allow rules are tried on, the barest last. Quotes count on arguments, but not on the program's name. */
export function allowSpellings(command: SimpleCommand): string[] {
  const { words, assignments } = command;
  const text = typed(command);
  // With a line break or a variable in it, Claude Code writes the command out again from its words.
  const rewritten = /\n|\$[A-Za-z_]/.test(text);
  const spell = (part: Word[]): string[] =>
    part.map((word, index) => (rewritten || index === 0 ? shellQuote(word.value) : word.text));
  const inner = unwrapped(words);
  const asTyped = rewritten ? [...settings(command), ...spell(words)].join(' ') : text;
  const isBare = assignments.length === 0 && inner === words && words[0]?.text === words[0]?.value;
  return isBare || !hasHarmlessVariables(command) ? [asTyped] : [asTyped, spell(inner).join(' ')];
}

/** The texts that ask and deny rules are tried on: past any variable, wrapper, quote and folder of the program. */
export function restrictionSpellings(command: SimpleCommand, variables: Map<string | undefined, string>): string[] {
  const { words } = command;
  const resolve = (word: Word): string =>
    withExpansions(word.value, word, ({ name, text }) => variables.get(name) ?? text);
  const inner = unwrapped(words);
  const fed = unwrapped(
    words,
    (peeled) => isHarmless(peeled) || (peeled.wrapper === 'xargs' && peeled.own.length === 0),
  );
  const texts = new Set<string>().add(typed(command));
  for (const layer of new Set<Word[]>().add(words).add(inner).add(fed))
    texts.add(layer.map(({ text }) => text).join(' '));
  const layers = new Set<Word[]>().add(words).add(inner);
  for (const peeled of peelWrappers(inner)) layers.add(peeled.words);
  for (const layer of layers) {
    const values = layer.map(resolve);
    const text = values.join(' ');
    texts.add(text).add(text.slice((values[0] ?? '').lastIndexOf('/') + 1));
  }
  return [...texts];
}
