export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

/** One thing that we add to a file and can take out again. */
export interface Entry {
  /** Relative to the main checkout, with forward slashes, or under `GIT_FOLDER`. For `--global`, under `~/` or absolute. */
  file: string;
  /**
   * - element: `value` is in the JSON list at `path`
   * - member: `value` is the value of the JSON key at `path`
   * - lines: `value` is one or more whole lines, with no final newline
   * - whole: `value` is the digest of the whole file
   */
  kind: 'element' | 'member' | 'lines' | 'whole';
  path: string[];
  value: Json;
}

/** Stands for the git common dir in `Entry.file`, so that the record holds no absolute path. */
export const GIT_FOLDER = '<git>';
export const OWN_FOLDER = `${GIT_FOLDER}/setup-cli`;
