import { RE2JS } from 're2js';

/** `World.matchesRegex`. */
export const matchesRegex = (pattern: string, ignoreCase: boolean, text: string): boolean =>
  RE2JS.compile(pattern, RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0))
    .matcher(text)
    .find();
