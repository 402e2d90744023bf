import { join } from 'node:path';
import { MAX_RECORD_BYTES, RECORD_NAME } from '../clis/common/hook-files.ts';
import { appliedFrom, type HookRecord } from '../engine/judge/applied.ts';
import { readBytes } from '../host/disk.ts';
import type { Applied } from '../model/hook.ts';

const ITEM_LINE = /^ {4}\{"cli":"(\w+)","id":/;

/** Of another CLI's item, only the CLI's name is kept. */
function shortened(line: string, cli: string): string {
  const [, name = cli] = ITEM_LINE.exec(line) ?? [];
  return name === cli ? line : `{"cli":"${name}"}${line.trimEnd().endsWith(',') ? ',' : ''}`;
}

/**
 * Most of a record is of no use to one CLI's hook. As we write it, that comes after `scripts` or on other CLIs' lines, and
 * is not parsed. A record that has been laid out in another way is parsed whole.
 */
function parseRecord(bytes: Buffer, cli: string): HookRecord {
  const [scripts, entries] = [bytes.indexOf('\n  "scripts":'), bytes.indexOf(',\n  "entries":')];
  const isAsWritten = bytes.indexOf('\n  "items":') < scripts && scripts < entries;
  const lines = bytes.toString('utf8', 0, isAsWritten ? entries : undefined).split('\n');
  const text = isAsWritten ? `${lines.map((line) => shortened(line, cli)).join('')}}` : lines.join('\n');
  return JSON.parse(text.trimStart());
}

export function recordIn(folder: string, cli: string, commonDir?: string): Applied | undefined {
  const bytes = readBytes(join(folder, RECORD_NAME), MAX_RECORD_BYTES);
  return bytes && appliedFrom(parseRecord(bytes, cli), cli, { folder, commonDir });
}
