import { oncePer } from '../../basics/collections.ts';
import type { SyntaxProblem } from '../../basics/errors.ts';
import { type Dialect, type JsonDocument, readJson } from '../../documents/json-read.ts';
import { isObject, valueAt } from '../../documents/json-value.ts';
import { hasBom } from '../../documents/raw.ts';
import type { Json } from '../../model/entry.ts';
import type { Finding } from '../../model/finding.ts';
import type { Place } from '../../model/place.ts';

export interface SettingsFile extends JsonDocument {
  file: string;
  hasBom: boolean;
}

const documentsOf = oncePer((_: Buffer) => new Map<string, JsonDocument>());

/** As `readJson`, but once: a command comes back to the same file many times. Callers must not change the value. */
export function parsedJson(bytes: Buffer, file: string, dialect: Dialect = {}): JsonDocument {
  const [documents, key] = [documentsOf(bytes), `${dialect.comments} ${dialect.trailingCommas}`];
  if (!documents.has(key)) documents.set(key, readJson(bytes, file, dialect));
  return documents.get(key) as JsonDocument;
}

const BLANK = Buffer.alloc(0);

/** A missing file reads as a blank one. */
export function readSettings({ disk }: Place, file: string, dialect: Dialect = { comments: true }): SettingsFile {
  const bytes = disk.read(file) ?? BLANK;
  return { file, hasBom: hasBom(bytes), ...parsedJson(bytes, file, dialect) };
}

export function problemOf({ value, problem }: SettingsFile): SyntaxProblem | undefined {
  const notObject = { line: 1, cause: 'the top level is not an object', fix: 'Make it an object, {...}.' };
  return problem ?? (value === undefined || isObject(value) ? undefined : notObject);
}

export const BOM: SyntaxProblem = { line: 1, cause: 'a byte order mark', fix: 'Save it as UTF-8 without one.' };

/** As Windows PowerShell's `>` saves a file. */
export const utf16Problem = (text: string): SyntaxProblem | undefined =>
  text.slice(0, 8).includes('\0') ? { line: 1, cause: 'UTF-16 text', fix: 'Save it as UTF-8.' } : undefined;

/** `outcome` says what the CLI does with such a file. */
export function invalidFile(file: string, problem: SyntaxProblem | undefined, outcome: string): Finding[] {
  if (!problem) return [];
  const { line, cause, fix } = problem;
  return [{ code: 'file-invalid', name: cause, detail: `${cause}, so ${outcome}.`, remedy: fix, file, line }];
}

export const syntaxFaults = (settings: SettingsFile, outcome: string): Finding[] =>
  invalidFile(settings.file, problemOf(settings), outcome);

/** The value in the last of the files that sets it, and where that is. */
export function lastSet(files: SettingsFile[], ...path: string[]): { value?: Json; file?: string; line?: number } {
  const found = files.findLast(({ value }) => valueAt(value, path) !== undefined);
  return found ? { value: valueAt(found.value, path), file: found.file, line: found.lineOf(path) } : {};
}

export const stringsIn = (value: Json | undefined): string[] =>
  (Array.isArray(value) ? value : [value]).filter((element) => typeof element === 'string');
