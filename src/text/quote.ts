/** One word for a POSIX shell. */
export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Literal text inside a regular expression, for JavaScript and Rust alike. */
export const regexQuote = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Literal text inside a gitignore-style glob. */
export const globQuote = (text: string): string => text.replace(/[\\[\]*?]/g, '\\$&');

export const plural = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

export const sentence = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.?$/, '.')}`;

/** The text of a JSON file that is wholly ours. */
export const jsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** At most `width` characters, with `...` at the end of a text that was longer. */
export const clipped = (text: string, width: number): string =>
  text.length > width ? `${text.slice(0, width - 3)}...` : text;
