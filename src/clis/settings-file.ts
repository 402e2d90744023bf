import type { Finding } from '../doctor/finding.ts';
import { isObject, type Json, valueAt } from '../documents/entry.ts';
import { type Dialect, type JsonDocument, readJson } from '../documents/json-read.ts';
import type { Place } from '../repo/snapshot.ts';

export interface SettingsFile extends JsonDocument {
  file: string;
  hasBom: boolean;
}

/** A missing file reads as a blank one. */
export function readSettings({ disk }: Place, file: string, dialect: Dialect = { comments: true }): SettingsFile {
  const bytes = disk.read(file) ?? Buffer.alloc(0);
  return { file, hasBom: bytes[0] === 0xef, ...readJson(bytes, file, dialect) };
}

/** `outcome` says what the CLI does with such a file. */
export function syntaxFaults({ file, value, problem }: SettingsFile, outcome: string): Finding[] {
  const notObject = { line: 1, cause: 'the top level is not an object', fix: 'Make it an object, {...}.' };
  const fault = problem ?? (value === undefined || isObject(value) ? undefined : notObject);
  if (!fault) return [];
  const { line, cause, fix } = fault;
  return [{ code: 'file-invalid', name: cause, detail: `${cause}, so ${outcome}.`, remedy: fix, file, line }];
}

/** The value in the last of the files that sets it, and where that is. */
export function lastSet(files: SettingsFile[], ...path: string[]): { value?: Json; file?: string; line?: number } {
  const found = files.findLast(({ value }) => valueAt(value, path) !== undefined);
  return found ? { value: valueAt(found.value, path), file: found.file, line: found.lineOf(path) } : {};
}

export const stringsIn = (value: Json | undefined): string[] =>
  [value].flat().filter((element) => typeof element === 'string');

/** Gemini CLI and Qwen Code put the environment's value in place of this in any string of their settings. */
export const VARIABLE = /\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})/g;
export const namesVariable = (text: string): boolean => text.search(VARIABLE) >= 0;
