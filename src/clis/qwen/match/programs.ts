export type FileTool = 'read_file' | 'list_directory' | 'edit' | 'write_file';

/**
 * - each: every operand is a file
 * - script: the first operand is a pattern or a script, unless -e or -f gives it
 * - mode: the first operand is a mode or an owner
 * - copy: the last operand is written
 * - fetch: operands are URLs
 */
export type OperandLayout = 'each' | 'script' | 'mode' | 'copy' | 'fetch';

type Row = [names: string, shape: OperandLayout, access: FileTool, letters?: string, long?: string];

/**
 * The programs whose files Qwen Code checks against path rules, with the options after which it skips a word. It skips
 * one after some that take no value, so `grep -n x .env` and `diff -u .env x` get past a deny.
 */
const ROWS: Row[] = [
  ['cat tac nl zcat bzcat xzcat gzcat lzcat more most wc tr sum cksum b2sum md5sum', 'each', 'read_file'],
  ['sha1sum sha224sum sha256sum sha384sum sha512sum', 'each', 'read_file'],
  ['head', 'each', 'read_file', 'nc', 'lines bytes'],
  ['tail', 'each', 'read_file', 'ncs', 'lines bytes'],
  ['less', 'each', 'read_file', 'bhjpxyz'],
  ['file', 'each', 'read_file', 'meFP'],
  ['stat', 'each', 'read_file', 'cf', 'format printf'],
  ['readlink realpath', 'each', 'read_file', 'efmqsvz', 'canonicalize relative-to'],
  ['diff diff3 sdiff', 'each', 'read_file', 'uUcCIxXW', 'label exclude'],
  ['cmp', 'each', 'read_file', 'ilns', 'quiet silent'],
  ['strings', 'each', 'read_file', 'nteoa', 'all'],
  ['hexdump', 'each', 'read_file', 'nslCbcdoxefv'],
  ['xxd', 'each', 'read_file', 'lscgonbeipruE'],
  ['od', 'each', 'read_file', 'NjwstAv'],
  ['sort', 'each', 'read_file', 'ktTo', 'output key'],
  ['uniq', 'each', 'read_file', 'fswn'],
  ['cut', 'each', 'read_file', 'bcdf', 'delimiter fields'],
  ['paste', 'each', 'read_file', 'ds', 'serial'],
  ['join', 'each', 'read_file', 't12joae'],
  ['column', 'each', 'read_file', 'tsncox', 'table'],
  ['fold', 'each', 'read_file', 'wbs'],
  ['expand unexpand', 'each', 'read_file', 'ta'],
  ['base64 base32', 'each', 'read_file', 'diw', 'decode'],
  ['awk gawk', 'each', 'read_file', 'FfvmWMbcdDehioprsStV'],
  ['grep egrep fgrep zgrep bzgrep', 'script', 'read_file', 'efmABCnDX', 'include exclude exclude-dir line-number'],
  ['sed', 'script', 'read_file', 'efls', 'expression file'],
  ['perl', 'script', 'read_file', 'efIMm0'],
  ['rg', 'script', 'list_directory', 'efmABCtTgM', 'glob iglob type type-not max-count max-depth context'],
  ['ag ack', 'script', 'list_directory', 'emABCn', 'ignore ignore-dir'],
  ['ls dir vdir find', 'each', 'list_directory'],
  ['exa eza lsd', 'each', 'list_directory', 'LI', 'level depth sort'],
  ['tree', 'each', 'list_directory', 'LPIonHTJX', 'dirsfirst du'],
  ['du', 'each', 'list_directory', 'dtBX', 'max-depth exclude'],
  ['touch', 'each', 'write_file', 'trd', 'reference date'],
  ['mkdir mkfifo', 'each', 'write_file', 'mZ', 'mode'],
  ['tee', 'each', 'write_file'],
  ['rm unlink', 'each', 'edit'],
  ['rmdir', 'each', 'edit', 'p', 'parents'],
  ['shred', 'each', 'edit', 'ns'],
  ['truncate', 'each', 'edit', 'sroIc', 'size'],
  ['patch', 'each', 'edit', 'ido', 'input directory output'],
  ['chmod', 'mode', 'edit', 'f', 'reference'],
  ['chown chgrp', 'mode', 'edit', '', 'reference'],
  ['cp', 'copy', 'read_file', 'StZ', 'target-directory backup'],
  ['ln', 'copy', 'read_file', 'Stb', 'target-directory backup'],
  ['install', 'copy', 'read_file', 'mogStTZC', 'target-directory mode owner group'],
  ['rsync', 'copy', 'read_file', 'e', 'rsh filter files-from exclude-from'],
  ['mv', 'copy', 'edit', 'StZ', 'target-directory backup'],
  [
    'curl',
    'fetch',
    'write_file',
    'oOuAHdXFeTmrbcUKwxYyE',
    'output user header data data-raw request form referer proxy',
  ],
  ['wget', 'fetch', 'write_file', 'OPoaUetTwQiDIXAR', 'output-document header referer no-check-certificate'],
];

export const PROGRAMS = new Map(
  ROWS.flatMap(([names, shape, access, letters = '', long = '']) =>
    names.split(' ').map((name) => [name, { shape, access, letters: [...letters], long: long.split(' ') }] as const),
  ),
);

/** The option that names a file that is written. */
export const OUTPUTS = new Map([
  ['sort', ['o', 'output']],
  ['patch', ['o', 'output']],
  ['curl', ['o', 'output']],
  ['wget', ['O', 'output-document']],
]);

export const WRAPPERS = /^(?:sudo|doas|env|time|nice|ionice|nohup|timeout|unbuffer|stdbuf)$/;
