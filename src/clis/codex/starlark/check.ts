import { isUtf8 } from 'node:buffer';
import type { SyntaxProblem } from '../../../basics/errors.ts';
import { lineFinder } from '../../../documents/json-read.ts';
import { didYouMean } from '../../../text/suggest.ts';
import { checkPrefixRule } from './prefix-rule.ts';
import { Mistake, scan, type Token } from './scan.ts';

const FUNCTIONS = ['prefix_rule', 'network_rule', 'host_executable'];
const CONSTANTS = ['True', 'False', 'None'];

const startsValue = ({ kind }: Token): boolean => kind !== 'symbol' && kind !== 'keyword';
const endsValue = (token: Token): boolean => startsValue(token) || ')]}'.includes(token.text);

const hasBadEscape = ({ kind, text }: Token): boolean =>
  kind === 'string' &&
  !/^[fb]?r/.test(text) &&
  /\\(?:x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|u[dD][89a-fA-F]|U(?![\da-fA-F]{8}))/.test(text.replaceAll('\\\\', '_'));

/** What no Starlark line can hold, whatever it means. */
function checkTokens(tokens: Token[]): void {
  for (const [index, token] of tokens.entries()) {
    const { kind, text, offset } = token;
    const before = tokens[index - 1];
    if (hasBadEscape(token)) throw new Mistake(offset, 'An invalid escape in a string', 'Double each backslash.');
    if (text === 'load' && !before) throw new Mistake(offset, 'A load statement', 'Put those rules in this folder.');
    if (before && endsValue(before) && startsValue(token)) {
      throw new Mistake(offset, 'Two values with nothing between them', 'Add the missing comma or newline.');
    }
    const strayComma = text === ',' && (index === tokens.length - 1 || /^[,([{=]$/.test(before?.text ?? ','));
    if (strayComma || (!before && kind === 'symbol' && !'([{+-~'.includes(text))) {
      throw new Mistake(offset, `A stray "${text}"`, 'Remove it. A comment starts with #.');
    }
  }
}

/** In a file that defines no name of its own. */
function checkNames(tokens: Token[]): void {
  for (const [index, { kind, text, offset }] of tokens.entries()) {
    if (kind !== 'name' || FUNCTIONS.includes(text) || CONSTANTS.includes(text)) continue;
    if (index === 0) {
      throw new Mistake(offset, `The unknown name "${text}"`, `Remove or correct it.${didYouMean(text, FUNCTIONS)}`);
    }
    if (!'(='.includes(tokens[index + 1]?.text ?? ' ')) throw new Mistake(offset, `The bare word ${text}`, 'Quote it.');
  }
}

function checkLines(source: string): void {
  const lines = scan(source);
  const defines = ({ kind, text, depth }: Token): boolean => kind === 'keyword' || (text === '=' && depth === 0);
  const isProgram = lines.some((tokens) => tokens.some(defines));
  let above = { indent: 0, opensBlock: false };
  for (const tokens of lines) {
    const { text, offset } = tokens[0] as Token;
    const indent = offset - (source.lastIndexOf('\n', offset) + 1);
    if (indent > above.indent !== above.opensBlock) throw new Mistake(offset, 'Wrong indentation');
    above = { indent, opensBlock: tokens.at(-1)?.text === ':' };
    checkTokens(tokens);
    if (!isProgram) checkNames(tokens);
    const isOneCall = tokens[1]?.text === '(' && tokens.slice(2, -1).every(({ depth }) => depth > 0);
    if (text === 'prefix_rule' && indent === 0 && isOneCall) checkPrefixRule(tokens);
  }
}

/** A mistake for which Codex is sure to reject a rules file. Nothing is run, so one in a computed value is missed. */
export function rulesProblem(bytes: Buffer): SyntaxProblem | undefined {
  if (!isUtf8(bytes)) return { line: 1, cause: 'Text that is not UTF-8', fix: 'Save it as UTF-8.' };
  const source = bytes.toString();
  try {
    checkLines(source);
    return undefined;
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return { line: lineFinder(source)(error.offset), cause: error.message, fix: error.fix };
  }
}
