import { didYouMean } from '../../../text/suggest.ts';
import { Mistake, type Token } from './scan.ts';

const FUNCTIONS = ['prefix_rule', 'network_rule', 'host_executable'];
const CONSTANTS = ['True', 'False', 'None'];

const startsValue = ({ kind }: Token): boolean => kind !== 'symbol' && kind !== 'keyword';
const endsValue = (token: Token): boolean => startsValue(token) || ')]}'.includes(token.text);

const hasBadEscape = ({ kind, text }: Token): boolean =>
  kind === 'string' &&
  text.includes('\\') &&
  !/^[fb]?r/.test(text) &&
  /\\(?:x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|u[dD][89a-fA-F]|U(?![\da-fA-F]{8}))/.test(text.replaceAll('\\\\', '_'));

/** What no Starlark line can hold, whatever it means. */
function checkTokens(tokens: Token[]): void {
  tokens.forEach((token, index) => {
    const { kind, text, offset } = token;
    const before = tokens[index - 1];
    if (hasBadEscape(token)) throw new Mistake(offset, 'an invalid escape in a string', 'Double each backslash.');
    if (text === 'load' && !before) throw new Mistake(offset, 'a load statement', 'Put those rules in this folder.');
    if (before && endsValue(before) && startsValue(token)) {
      throw new Mistake(offset, 'two values with nothing between them', 'Add the missing comma or newline.');
    }
    const strayComma = text === ',' && (index === tokens.length - 1 || /^[,([{=]$/.test(before?.text ?? ','));
    if (strayComma || (!before && kind === 'symbol' && !'([{+-~'.includes(text))) {
      throw new Mistake(offset, `a stray "${text}"`, 'Remove it. A comment starts with #.');
    }
  });
}

/** In a file that defines no name of its own. */
function checkNames(tokens: Token[]): void {
  tokens.forEach(({ kind, text, offset }, index) => {
    if (kind !== 'name' || FUNCTIONS.includes(text) || CONSTANTS.includes(text)) return;
    if (index === 0) {
      throw new Mistake(offset, `the unknown name "${text}"`, `Remove or correct it.${didYouMean(text, FUNCTIONS)}`);
    }
    if (!'(='.includes(tokens[index + 1]?.text ?? ' ')) throw new Mistake(offset, `the bare word ${text}`, 'Quote it.');
  });
}

/** Throws a Mistake for which Codex is sure to reject the file. */
export function checkLines(lines: Token[][]): void {
  const defines = ({ kind, text, depth }: Token): boolean => kind === 'keyword' || (text === '=' && depth === 0);
  const isProgram = lines.some((tokens) => tokens.some(defines));
  for (const tokens of lines) {
    checkTokens(tokens);
    if (!isProgram) checkNames(tokens);
  }
}
