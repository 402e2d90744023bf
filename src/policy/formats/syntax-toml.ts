import { refusalAt } from '../../basics/errors.ts';
import { MAX_NESTING } from '../../basics/limits.ts';
import { parseToml } from '../../documents/toml.ts';
import { tomlLineFinder } from '../../documents/toml-lines.ts';
import type { ParsedFile } from './field.ts';

export function tomlSource(text: string, file: string): ParsedFile {
  const { value, problem } = parseToml(text, { maxDepth: MAX_NESTING });
  if (problem) throw refusalAt(file, problem);
  return { file, value, lineOf: tomlLineFinder(text) };
}
