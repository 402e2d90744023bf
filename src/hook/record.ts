import { join } from 'node:path';
import { MAX_RECORD_BYTES, RECORD_NAME } from '../clis/common/hook-files.ts';
import { appliedFrom, type HookRecord } from '../engine/judge/applied.ts';
import { readBytes } from '../host/disk.ts';
import type { Applied } from '../model/hook.ts';

const ITEM_LINE = /^\n {4}\{"cli":"(\w+)","id":/;

/**
 * Most of a record is of no use to one CLI's hook. As we write it, that comes after `scripts` or on other CLIs' lines, and
 * is not parsed. A record that has been laid out in another way is parsed whole.
 */
function parseRecord(bytes: Buffer, cli: string): HookRecord {
  const [first, scripts] = [bytes.indexOf('\n  "items": [\n'), bytes.indexOf('\n  ],\n  "scripts":')];
  const end = bytes.indexOf(',\n  "entries":', scripts);
  const whole = (): HookRecord => JSON.parse(bytes.toString().trimStart());
  if (first < 0 || scripts < first || end < 0) return whole();
  const items: string[] = [];
  for (let at = bytes.indexOf('\n', first + 1); at < scripts; ) {
    const next = bytes.indexOf('\n', at + 1);
    const name = ITEM_LINE.exec(bytes.toString('latin1', at, at + 40))?.[1];
    if (!name) return whole();
    items.push(name === cli ? bytes.toString('utf8', at, next) : `{"cli":"${name}"}${next < scripts ? ',' : ''}`);
    at = next;
  }
  return JSON.parse(`{"items":[${items.join('')}${bytes.toString('utf8', scripts, end)}}`);
}

export function recordIn(folder: string, cli: string, commonDir?: string): Applied | undefined {
  const bytes = readBytes(join(folder, RECORD_NAME), MAX_RECORD_BYTES);
  return bytes && appliedFrom(parseRecord(bytes, cli), cli, { folder, commonDir });
}
