import { posix } from 'node:path';
import { forEachChild, type ParameterExpansionPart, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { globQuote } from '../../text/quote.ts';
import { type Argument, isKnown, joined, literal, type Stream, unknown } from '../programs/argument.ts';
import { braceChoices } from './braces.ts';
import { expandGlob, hasGlob } from './glob.ts';
import { edited, valuesOfParameter } from './parameters.ts';
import { OverLimit, type Scope, type Shell, spend } from './state.ts';

type Substitution = Extract<
  SyntaxNode,
  { type: 'CommandExpansion' | 'ProcessSubstitution' | 'ArithmeticCommandExpansion' }
>;

export interface Expander {
  shell: Shell;
  scope: Scope;
  /** Runs it, the first time, and gives its output. */
  substitute(node: Substitution): Stream;
  /** One of the values that a parameter may have: the same for a name each time. */
  pick<T>(name: string, choices: T[]): T | undefined;
}

/** A stretch of a word. Null parts two words, as in `"$@"`. */
type Piece = { arg: Argument; is: 'quoted' | 'glob' | 'loose' } | null;
type Text = Pick<Word, 'text' | 'parts'> & { value?: string };

const MOST_WAYS = 64;
const PIECE_COST = 8;

/** Calls `use` once for each combination of values: twice for `rm $A` after `A=x; test -f y && A=y`. */
export function eachWay<T>({ shell, scope, substitute }: Omit<Expander, 'pick'>, use: (expander: Expander) => T): T[] {
  const results: T[] = [];
  const picks = new Map<string, { index: number; count: number }>();
  const pick: Expander['pick'] = (name, choices) => {
    if (choices.length > 1 && !picks.has(name)) picks.set(name, { index: 0, count: choices.length });
    return choices[(picks.get(name)?.index ?? 0) % choices.length];
  };
  /** Turns the picks as an odometer does, and is false once they are all back at the start. */
  const turn = (): boolean =>
    [...picks.values()].some((one) => {
      one.index = (one.index + 1) % one.count;
      return one.index > 0;
    });
  do {
    if (results.push(use({ shell, scope, substitute, pick })) > MOST_WAYS) throw new OverLimit();
  } while (picks.size > 0 && turn());
  return results;
}

/** Runs the substitutions in something whose value is of no use. */
export function runSubstitutions(node: SyntaxNode, expander: Pick<Expander, 'substitute'>): void {
  if ('script' in node) expander.substitute(node);
  else forEachChild(node, (child) => runSubstitutions(child, expander));
}

function parameter(part: ParameterExpansionPart, expander: Expander, quoted: boolean): Piece[] {
  const { parameter: name, prefix, index, operation } = part;
  const { shell, scope, pick } = expander;
  const chosen = (variable: string): Argument[] | undefined =>
    pick(variable, valuesOfParameter(variable, shell, scope));
  let words = prefix === '#' ? undefined : chosen(name);
  if (prefix === '!') words = words?.[0] && isKnown(words[0]) && !index ? chosen(words[0].value) : undefined;
  if (index && !/^[@*]$/.test(index.text))
    words = /^\d+$/.test(index.text) ? words?.slice(+index.text).slice(0, 1) : undefined;
  if (operation?.type === 'Default' && !operation.operator.endsWith('?')) {
    const isSet = words
      ? words.some(({ value }) => value || operation.operator.length === 1)
      : pick(part.text, [false, true]);
    const isAlternative = operation.operator.endsWith('+');
    if (isSet === isAlternative) return piecesOf(operation.operand, expander, quoted, !quoted);
    if (isAlternative) words = [];
  } else if (operation && operation.type !== 'Default') {
    spend(scope, 500 * (words?.length ?? 0));
    const values = words?.map((word) => edited(word, operation, (operand) => expandText(operand, expander)));
    words = values?.every((value) => value !== undefined) ? values.map(literal) : undefined;
  }
  if (part.text.length > name.length + 3) runSubstitutions(part, expander);
  if (words && quoted && (name === '*' || index?.text === '*')) words = [joined(words)];
  if (quoted && words?.length === 0 && name !== '@' && !index) words = [literal('')];
  const is = quoted ? 'quoted' : 'loose';
  return (words ?? [unknown(part.text)]).flatMap((arg, at): Piece[] => (at > 0 ? [null, { arg, is }] : [{ arg, is }]));
}

function piecesOfPart(part: WordPart, expander: Expander, quoted: boolean, loose: boolean): Piece[] {
  const is = quoted ? 'quoted' : 'loose';
  switch (part.type) {
    case 'Literal':
      return [{ arg: literal(part.value), is: loose && part.text === part.value ? 'loose' : 'quoted' }];
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ arg: literal(part.value), is: 'quoted' }];
    case 'Glob':
      runSubstitutions(part, expander);
      return [{ arg: literal(part.value), is: quoted ? 'quoted' : 'glob' }];
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) return [{ arg: literal(''), is: 'quoted' }];
      return part.parts.flatMap((child) => piecesOfPart(child, expander, true, false));
    case 'SimpleExpansion':
      return parameter({ text: part.text, parameter: part.text.slice(1) } as ParameterExpansionPart, expander, quoted);
    case 'ParameterExpansion':
      return parameter(part, expander, quoted);
    case 'ProcessSubstitution':
      return [{ arg: { value: '/dev/fd/63', pipe: expander.substitute(part) }, is: 'quoted' }];
    case 'CommandExpansion': {
      const holds = expander.substitute(part);
      if (holds.names) return holds.names.flatMap((arg): Piece[] => [{ arg, is: 'quoted' }, null]).slice(0, -1);
      let end = holds.text.length;
      while (holds.text[end - 1] === '\n') end--;
      return [{ arg: holds.complete ? literal(holds.text.slice(0, end)) : { ...unknown(part.text), holds }, is }];
    }
    default:
      runSubstitutions(part, expander);
      return [{ arg: part.type === 'BraceExpansion' ? literal(part.text) : unknown(part.text), is: 'quoted' }];
  }
}

/** `~`, `~/x` and `~user`, also as in `of=~/x`. */
function withHome(pieces: Piece[], text: string, expander: Expander): Piece[] {
  const [typed, before = '', user] = /^(\w+=)?~([\w.-]*|\+)(?=[/:]|$)/.exec(text) ?? [];
  const [first, ...rest] = pieces;
  if (!typed || !first) return pieces;
  const name = user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : 'HOME';
  const [home = unknown('~')] = expander.pick(name, valuesOfParameter(name, expander.shell, expander.scope)) ?? [];
  const folder = user && name === 'HOME' ? literal(posix.join(home.value, '..', user)) : home;
  const arg = joined([literal(before), folder, literal(first.arg.value.slice(typed.length))], '');
  return [{ arg, is: 'quoted' }, ...rest];
}

function piecesOf(word: Text, expander: Expander, quoted = false, loose = false): Piece[] {
  const { text, value = text, parts = [{ type: 'Literal', text, value } as WordPart] } = word;
  const pieces = parts.flatMap((part) => piecesOfPart(part, expander, quoted, loose));
  spend(
    expander.scope,
    pieces.reduce((sum, piece) => sum + PIECE_COST + (piece?.arg.value.length ?? 0), 0),
  );
  return quoted || !text.includes('~') ? pieces : withHome(pieces, text, expander);
}

const glued = (args: Argument[]): Argument => (args.length === 1 ? (args[0] as Argument) : joined(args, ''));

/** As the value of an assignment or a here-document is expanded: into one word, with no globs. */
export const expandText = (word: Text, expander: Expander, quoted = false): Argument =>
  glued(piecesOf(word, expander, quoted).map((piece) => piece?.arg ?? literal(' ')));

function splitAtBlanks(piece: Piece, expander: Expander): Piece[] {
  if (piece?.is !== 'loose' || !isKnown(piece.arg) || piece.arg.found) return [piece];
  const blanks = expander.pick('IFS', valuesOfParameter('IFS', expander.shell, expander.scope))?.[0]?.value ?? '';
  const fields = [...new Set(blanks.slice(0, 8))].reduce(
    (all, blank) => all.flatMap((one) => one.split(blank)),
    [piece.arg.value],
  );
  return fields.flatMap((field, at): Piece[] => [
    ...(at > 0 ? [null] : []),
    ...(field ? [{ arg: literal(field), is: 'glob' } as const] : []),
  ]);
}

function withoutBraces(word: Text): Text[] | undefined {
  const parts = word.parts ?? [];
  for (const [at, part] of parts.entries()) {
    const choices = part.type === 'BraceExpansion' && braceChoices(part.text);
    if (!choices) continue;
    const [before, after] = [parts.slice(0, at), parts.slice(at + 1)].map((some) =>
      some.map(({ text }) => text).join(''),
    );
    if (choices.length * word.text.length > 1e6) throw new OverLimit();
    const texts = choices.map((choice) => `${before}${choice}${after}`.replace(/^#/, '\\#'));
    const command = parse(`: ${texts.join(' ')}`).commands[0]?.command;
    return command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : undefined;
  }
  return undefined;
}

/** The words that a program receives for one word of the line. */
export function expandWord(word: Text, expander: Expander): Argument[] {
  // Most words have no quote, variable, glob or tilde.
  if (!word.parts && !word.text.includes('~')) {
    spend(expander.scope, PIECE_COST + word.text.length);
    return [literal(word.value ?? word.text)];
  }
  const choices = withoutBraces(word);
  spend(expander.scope, (choices?.length ?? 0) * (word.text.length + 50));
  if (choices) return choices.flatMap((choice) => expandWord(choice, expander));
  const fields: NonNullable<Piece>[][] = [[]];
  for (const piece of piecesOf(word, expander).flatMap((one) => splitAtBlanks(one, expander))) {
    if (piece) fields.at(-1)?.push(piece);
    else fields.push([]);
  }
  return fields.flatMap((pieces) => {
    if (pieces.length === 0) return [];
    const arg = glued(pieces.map((piece) => piece.arg));
    if (!pieces.some(({ is }) => is === 'glob')) return arg;
    const pattern = pieces.map(({ arg, is }) => (is === 'glob' ? arg.value : globQuote(arg.value))).join('');
    if (!hasGlob(pattern)) return arg;
    const matches = isKnown(arg) ? expandGlob(pattern, expander.shell, expander.scope) : [];
    return (matches.length > 0 ? matches : [arg.value]).map((value) => ({ ...arg, value, glob: arg.value }));
  });
}
