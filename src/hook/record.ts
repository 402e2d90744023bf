import { join } from 'node:path';
import { MAX_RECORD_BYTES, RECORD_NAME } from '../clis/common/hook-files.ts';
import { appliedFrom, type HookRecord } from '../engine/judge/applied.ts';
import { readBytes } from '../host/disk.ts';
import type { Applied } from '../model/hook.ts';

const ITEM_LINE = /^\n {4}\{"cli":"(\w+)","id":/;
const UNREAD = ',\n  "entries":';

/**
 * Most of a record is of no use to one CLI's hook. As we write it, that comes after `scripts` or on other CLIs' lines, and
 * is not parsed. Undefined for a record that has been laid out in another way.
 */
function parseStart(bytes: Buffer, cli: string): HookRecord | undefined {
  const [first, scripts] = [bytes.indexOf('\n  "items": [\n'), bytes.indexOf('\n  ],\n  "scripts":')];
  const end = bytes.indexOf(UNREAD, scripts);
  if (first < 0 || scripts < first || end < 0) return undefined;
  const items: string[] = [];
  for (let at = bytes.indexOf('\n', first + 1); at < scripts; ) {
    const next = bytes.indexOf('\n', at + 1);
    const name = ITEM_LINE.exec(bytes.toString('latin1', at, at + 40))?.[1];
    if (!name) return undefined;
    items.push(name === cli ? bytes.toString('utf8', at, next) : `{"cli":"${name}"}${next < scripts ? ',' : ''}`);
    at = next;
  }
  return JSON.parse(`{"items":[${items.join('')}${bytes.toString('utf8', scripts, end)}}`);
}

export function recordIn(folder: string, cli: string, commonDir?: string): Applied | undefined {
  const path = join(folder, RECORD_NAME);
  const start = readBytes(path, MAX_RECORD_BYTES, UNREAD);
  if (!start) return undefined;
  const record = parseStart(start, cli) ?? JSON.parse(String(readBytes(path, MAX_RECORD_BYTES)).trimStart());
  return appliedFrom(record, cli, { folder, commonDir });
}
