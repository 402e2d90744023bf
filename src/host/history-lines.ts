import { closeSync, constants, openSync, readSync } from 'node:fs';

/** A longer line is an image or a huge output, and never a command. */
const LONGEST_LINE = 8 * 2 ** 20;
const FIRST_READ = 2 ** 16;
const READ = 2 ** 20;
const NEWLINE = 10;

let buffer: Buffer | undefined;

export interface LineVisitor {
  /** Whether to go on, given the start of the file. */
  wants(start: string): boolean;
  /** The bytes are good only until it returns. */
  line(bytes: Buffer): void;
  progress(bytes: number): void;
}

/** Reads a file of any size in constant memory. */
export function visitLines(path: string, visitor: LineVisitor): void {
  buffer ??= Buffer.allocUnsafe(LONGEST_LINE + READ);
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    let count = readSync(descriptor, buffer, 0, FIRST_READ, null);
    if (!visitor.wants(buffer.toString('utf8', 0, count))) return;
    let [held, isTooLong] = [0, false];
    for (; count > 0; count = readSync(descriptor, buffer, held, READ, null)) {
      const filled = buffer.subarray(0, held + count);
      let start = 0;
      for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, start)) {
        if (!isTooLong) visitor.line(filled.subarray(start, end));
        [start, isTooLong] = [end + 1, false];
      }
      isTooLong ||= filled.length - start > LONGEST_LINE;
      held = isTooLong ? 0 : filled.copy(buffer, 0, start);
      visitor.progress(count);
    }
    if (held > 0) visitor.line(buffer.subarray(0, held));
  } finally {
    closeSync(descriptor);
  }
}
