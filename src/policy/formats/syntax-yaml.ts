import { Composer, type CST, type ErrorCode, isAlias, isMap, isNode, isScalar, isSeq, Lexer, Parser } from 'yaml';
import type { Json } from '../../documents/entry.ts';
import { type KeyPath, lineFinder } from '../../documents/json-read.ts';
import { Refusal } from '../../errors.ts';
import { MAX_FILE_BYTES, MAX_NESTING } from '../../limits.ts';
import { repeatedKey, type Source } from './field.ts';

type Place = (offset: number) => string;

const QUOTE_IT = 'Check the indentation, and put each rule in single quotes.';
/** The library's own messages can quote the file, secrets included, so only its codes are used. */
const PROBLEMS: Partial<Record<ErrorCode, [cause: string, fix: string]>> = {
  TAB_AS_INDENT: ['YAML does not allow a tab as indentation', 'Indent with spaces.'],
  BAD_DQ_ESCAPE: ['a backslash in double quotes starts an escape', 'Use single quotes.'],
  TAG_RESOLVE_FAILED: ['"!" starts a YAML tag', 'Remove it: rules cannot be negated.'],
  MISSING_CHAR: ['invalid YAML (a quote, bracket, comma or colon is missing here or above)', QUOTE_IT],
};

export function yamlSource(text: string, file: string): Source {
  const lineAt = lineFinder(text);
  const place: Place = (offset) => `${file}:${lineAt(offset)}`;
  // The library's check for repeated keys compares all pairs; `plainValue` does it with a set.
  const composer = new Composer({ uniqueKeys: false, schema: 'core', resolveKnownTags: false });
  const documents = [...composer.compose(tokens(text, place), true, text.length)];
  for (const { errors, warnings } of documents) {
    const [problem] = [...errors, ...warnings];
    if (!problem) continue;
    const words = problem.code.toLowerCase().replaceAll('_', ' ');
    const [cause, fix] = PROBLEMS[problem.code] ?? [`invalid YAML (${words})`, QUOTE_IT];
    throw new Refusal(`${place(Math.min(problem.pos[0], text.trimEnd().length))}: ${cause}.`, fix);
  }
  const [first, second] = documents.filter(({ contents }) => contents && !(isScalar(contents) && !contents.source));
  if (second) throw new Refusal(`${place(second.range[0])}: a second YAML document starts here.`, 'Merge the two.');
  const top = first?.contents;
  return { file, value: plainValue(top, place), lineOf: (path) => lineAt(offsetOf(top, path)) };
}

/** Checks the nesting as it goes, before the composer recurses. */
function* tokens(text: string, place: Place): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and, at times, a scalar.
    if (parser.stack.length > MAX_NESTING + 1 && parser.stack.filter((open) => 'items' in open).length > MAX_NESTING) {
      const cause = `nesting is over the limit of ${MAX_NESTING} levels.`;
      throw new Refusal(`${place(parser.offset - 1)}: ${cause}`, 'Flatten that value.');
    }
  }
  yield* parser.end();
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** One pass. What aliases stand for counts toward the size limit, so that a small file cannot unfold into a huge one. */
function plainValue(top: unknown, place: Place): Json {
  const anchors = new Map<string, { value: Json; size: number }>();
  let size = 0;
  const refuse = (node: unknown, cause: string, fix: string): never => {
    throw new Refusal(`${place(startOf(node))}: ${cause}`, fix);
  };
  const unaliased = (node: unknown): Json => {
    if (isSeq(node)) return node.items.map(convert);
    if (!isMap(node)) return isScalar(node) ? (node.value as Json) : null;
    const entries = new Map<string, Json>();
    for (const { key, value } of node.items) {
      const name = convert(key);
      if (typeof name === 'object' && name) refuse(key, 'a key must be text.', 'Put the value in quotes.');
      if (entries.has(String(name))) throw repeatedKey(place(startOf(key)), String(name));
      entries.set(String(name), convert(value));
    }
    const merged = [entries.get('<<') ?? []].flat().reverse();
    if (merged.some((map) => typeof map !== 'object')) refuse(node, '"<<" merges only maps.', 'Give it an alias.');
    entries.delete('<<');
    return Object.fromEntries([...merged.flatMap((map) => Object.entries(map ?? {})), ...entries]);
  };
  const convert = (node: unknown): Json => {
    if (isAlias(node)) {
      const target = anchors.get(node.source) ?? refuse(node, '"*" starts an alias, and it has no anchor.', QUOTE_IT);
      size += target.size;
      if (size > MAX_FILE_BYTES) refuse(node, 'aliases expand the file past the limit of 2 MiB.', 'Use fewer.');
      return target.value;
    }
    const before = size;
    size += 1 + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    const value = unaliased(node);
    if (isNode(node) && node.anchor) anchors.set(node.anchor, { value, size: size - before });
    return value;
  };
  return convert(top);
}

function offsetOf(node: unknown, [step, ...rest]: KeyPath, offset = startOf(node)): number {
  if (isSeq(node) && typeof step === 'number') return offsetOf(node.items[step], rest);
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
  return pair ? offsetOf(pair.value, rest, startOf(pair.key)) : offset;
}
