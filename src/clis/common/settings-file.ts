import { basename } from 'node:path';
import { oncePer } from '../../basics/collections.ts';
import type { SyntaxProblem } from '../../basics/errors.ts';
import { type JsonDocument, type JsonSyntax, type KeyPath, readJson } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import { hasBom } from '../../documents/raw.ts';
import type { ConfigFile, Skipped, Source } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Code, Finding } from '../../model/finding.ts';
import type { Place } from '../../model/place.ts';

export interface SettingsFile extends JsonDocument {
  file: string;
  hasBom?: boolean;
}

const documentsOf = oncePer((_: Buffer) => new Map<string, JsonDocument>());

/** As `readJson`, but once: a command comes back to the same file many times. Callers must not change the value. */
export function parsedJson(bytes: Buffer, file: string, syntax: JsonSyntax = {}): JsonDocument {
  const [documents, key] = [documentsOf(bytes), `${syntax.comments} ${syntax.trailingCommas}`];
  if (!documents.has(key)) documents.set(key, readJson(bytes, file, syntax));
  return documents.get(key) as JsonDocument;
}

const BLANK = Buffer.alloc(0);

/** A missing file reads as a blank one. */
export function readSettings({ disk }: Place, file: string, syntax: JsonSyntax = { comments: true }): SettingsFile {
  const bytes = disk.read(file) ?? BLANK;
  return { file, hasBom: hasBom(bytes), ...parsedJson(bytes, file, syntax) };
}

export function problemOf({ value, problem }: SettingsFile): SyntaxProblem | undefined {
  const notObject = { line: 1, cause: 'the top level is not an object', fix: 'Make it an object, {...}.' };
  return problem ?? (value === undefined || isObject(value) ? undefined : notObject);
}

export const BOM: SyntaxProblem = { line: 1, cause: 'a byte order mark', fix: 'Save it as UTF-8 without one.' };

/** For a file that a CLI cannot load. `outcome` says what it does then, as in "Codex does not start". */
export function invalidFile(file: string, problem: SyntaxProblem | undefined, outcome: string): Finding[] {
  if (!problem) return [];
  const { line, cause, fix } = problem;
  return [{ code: 'file-invalid', name: basename(file), detail: `${cause}, so ${outcome}.`, remedy: fix, file, line }];
}

/** The same as the reason why the file's rules are not in force. */
export const skippedOver = (problem: SyntaxProblem | undefined, outcome: string): Skipped | undefined =>
  problem && {
    cause: 'invalid',
    line: problem.line,
    why: `the file has a mistake: ${problem.cause}, so ${outcome}. ${problem.fix.replace(/\.$/, '')}`,
  };

/** The value in the last of the files that sets it, and where that is. */
export function lastSet(files: SettingsFile[], ...path: string[]): { value?: Json; file?: string; line?: number } {
  const found = files.findLast(({ value }) => valueAt(value, path) !== undefined);
  return found ? { value: valueAt(found.value, path), file: found.file, line: found.lineOf(path) } : {};
}

/** A settings file, with its part in a run. */
export interface Layer extends SettingsFile, ConfigFile {}

/** `reason` is why this one key does not count, in a file that does. */
export function sourceIn({ scope, file, skipped, lineOf }: Layer, path: KeyPath, reason?: Skipped): Source {
  const source: Source = { scope, file, line: () => lineOf(path) };
  if (skipped ?? reason) source.skipped = skipped ?? reason;
  return source;
}

export const fileOf = ({ scope, file, skipped }: ConfigFile): ConfigFile => ({
  scope,
  file,
  ...(skipped && { skipped }),
});

/** A finding on a key of a file. */
export const findingOnKey = (
  { file, lineOf }: SettingsFile,
  path: KeyPath,
  code: Code,
  detail: string,
  remedy: string,
): Finding => ({ code, name: path.join('.'), detail, remedy, file, line: lineOf(path) });

/** For a variable with which a CLI reads none of our rules. `effect` is the rest of "NAME makes ...". */
export const voidedBy = (name: string, effect: string): Finding => ({
  code: 'rule-void',
  name,
  detail: `${name} makes ${effect}.`,
  remedy: `Unset ${name}.`,
});
