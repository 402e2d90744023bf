import { parse, TomlError } from 'smol-toml';
import type { SyntaxProblem } from '../basics/errors.ts';
import { TOO_DEEP } from '../basics/limits.ts';
import type { JsonObject } from '../model/entry.ts';
import { utf16Problem } from './raw.ts';

/** The value of a TOML text, or what is wrong with it. */
export function parseToml(
  text: string,
  options?: Parameters<typeof parse>[1],
): { value: JsonObject; problem?: SyntaxProblem } {
  try {
    // The parser's tables have no prototype, so `String` would throw for one that stands where a word belongs.
    return { value: structuredClone(parse(text, options)) as JsonObject };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // Only the first line: the others quote the file, secrets included.
    const cause = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '') ?? '';
    const fix = cause.includes('escape')
      ? 'Put a regex in single quotes, and a Windows path too.'
      : 'Correct the TOML there.';
    const words = cause.includes('nested') ? TOO_DEEP : { cause: `invalid TOML (${cause})`, fix };
    return { value: {}, problem: utf16Problem(text) ?? { line: error.line, ...words } };
  }
}
