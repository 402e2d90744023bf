import { join } from 'node:path';
import { oncePer } from '../../basics/collections.ts';
import { refusalAt, type SyntaxProblem } from '../../basics/errors.ts';
import { isObject } from '../../documents/json-value.ts';
import { parseToml } from '../../documents/toml.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import type { Effect } from '../../model/rule.ts';
import { BOM } from '../common/settings-file.ts';
import { APPROVAL_MODES } from './config.ts';

export const DECISIONS: Record<Effect, string> = { allow: 'allow', ask: 'ask_user', deny: 'deny' };
export interface RuleTable {
  fields: JsonObject;
  line: number;
  /** Its lines, if it starts with a `[[rule]]` of its own. */
  text?: string;
}

export interface ParsedPolicy {
  tables: RuleTable[];
  /** Any one makes Gemini CLI skip the whole file. */
  problem?: SyntaxProblem;
  /** Top-level keys that it does not read, such as `rules`. */
  strayKeys: string[];
}

type Check = [test: (value: Json) => boolean, wanted: string];
const isText = (value: Json): boolean => typeof value === 'string';
const TEXT: Check = [isText, 'a string'];
const TEXTS: Check = [
  (value) => (Array.isArray(value) ? value.every(isText) : isText(value)),
  'a string or a list of strings',
];
const FLAG: Check = [(value) => typeof value === 'boolean', 'true or false'];

export const FIELDS: Record<string, Check> = {
  toolName: TEXTS,
  decision: [(value) => Object.values<Json>(DECISIONS).includes(value), '"allow", "ask_user" or "deny"'],
  priority: [
    (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 999,
    'a number from 0 to 999',
  ],
  subagent: TEXT,
  mcpName: TEXT,
  argsPattern: TEXT,
  commandPrefix: TEXTS,
  commandRegex: TEXT,
  modes: [
    (value) => Array.isArray(value) && value.every((mode) => APPROVAL_MODES.includes(String(mode))),
    `a list from ${APPROVAL_MODES.join(', ')}`,
  ],
  interactive: FLAG,
  toolAnnotations: [isObject, 'a table'],
  allowRedirection: FLAG,
  allow_redirection: FLAG,
  allowCommandSubstitution: FLAG,
  allow_command_substitution: FLAG,
  denyMessage: TEXT,
  deny_message: TEXT,
};
const REQUIRED = ['toolName', 'decision', 'priority'];

function problemIn({ fields, line }: RuleTable): SyntaxProblem | undefined {
  const isWrong = (key: string): boolean => Object.hasOwn(FIELDS, key) && !FIELDS[key]?.[0](fields[key] as Json);
  const key = REQUIRED.find((key) => !(key in fields)) ?? Object.keys(fields).find(isWrong);
  return key === undefined
    ? undefined
    : {
        line,
        cause: `a rule with ${key in fields ? 'an invalid' : 'no'} ${key}`,
        fix: `Set it to ${FIELDS[key]?.[1]}.`,
      };
}

/** Each `[[rule]]`, down to its last line that is no comment. */
function blocksIn(text: string): Omit<RuleTable, 'fields'>[] {
  const blocks: { line: number; end: number }[] = [];
  const lines = text.split(/\r?\n/);
  let inRule = false;
  lines.forEach((line, index) => {
    if (/^\s*\[\[\s*rule\s*\]\]/.test(line)) {
      inRule = true;
      blocks.push({ line: index + 1, end: index + 1 });
    } else if (/^\s*\[+\s*(?!rule\.)[\w.]+\s*\]/.test(line)) inRule = false;
    else if (inRule && /^\s*[^\s#]/.test(line)) (blocks.at(-1) as { end: number }).end = index + 1;
  });
  return blocks.map(({ line, end }) => ({ line, text: lines.slice(line - 1, end).join('\n') }));
}

/** Each prefix makes a rule with all the rest of its table. */
const MOST_PAIRS = 100_000;
const sizeOf = (value: Json | undefined): number => (Array.isArray(value) ? value.length : 1);

const parsePolicy = oncePer((bytes: Buffer): ParsedPolicy => {
  const saved = bytes.toString();
  const text = saved.replace(/^\uFEFF/, '');
  const { value: document, problem: syntax } = parseToml(text);
  if (syntax) return { tables: [], strayKeys: [], problem: syntax };
  const { rule = [], safety_checker: _, ...stray } = document;
  const [all, blocks] = [[rule].flat().filter(isObject), blocksIn(text)];
  const tables = all.map((fields, index) => ({ fields, line: 1, ...(blocks.length === all.length && blocks[index]) }));
  const notList = Array.isArray(rule) ? undefined : { line: 1, cause: 'a single [rule]', fix: 'Write [[rule]].' };
  const problem = saved === text ? (notList ?? tables.map(problemIn).find(Boolean)) : BOM;
  return { tables, problem, strayKeys: Object.keys(stray) };
});

export function readPolicyFile({ disk }: Place, file: string): ParsedPolicy {
  const policy = parsePolicy(disk.read(file) ?? Buffer.alloc(0));
  const vast = policy.tables.find(
    ({ fields }) => sizeOf(fields.commandPrefix) * (sizeOf(fields.toolName) + Object.keys(fields).length) > MOST_PAIRS,
  );
  if (!vast) return policy;
  throw refusalAt(file, { line: vast.line, cause: 'a rule names too many tools and commands', fix: 'Split it.' });
}

/** The policy files that a path names, in the order of loading. In a folder, Gemini CLI passes over links. */
export function policyFilesAt({ disk }: Place, path: string): string[] {
  const kind = disk.stat(disk.realpath(path) ?? path)?.kind;
  const inFolder = disk.list(path).flatMap(({ name, kind }) => (kind === 'file' ? join(path, name) : []));
  return (kind === 'file' ? [path] : inFolder.sort()).filter((file) => file.endsWith('.toml'));
}
