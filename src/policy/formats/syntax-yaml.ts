import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  getScalarValue,
  mergeTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import { Refusal } from '../../basics/errors.ts';
import { MAX_FILE_BYTES, MAX_NESTING, TOO_DEEP } from '../../basics/limits.ts';
import { type KeyPath, lineFinder } from '../../documents/json-read.ts';
import type { Json } from '../../model/entry.ts';
import { type ParsedFile, repeatedKey } from './field.ts';

const QUOTE_IT = 'Check the indentation, and put each rule in single quotes.';

/** By the library's reason. Those that quote the file, which may hold a secret, are all reworded here. */
const PROBLEMS: [reason: RegExp, cause: string, fix: string][] = [
  [/^tab /, 'YAML does not allow a tab as indentation', 'Indent with spaces.'],
  [/escape|hexadecimal/, 'a backslash in double quotes starts an escape', 'Use single quotes.'],
  [/\btag\b/i, '"!" starts a YAML tag', 'Remove it: rules cannot be negated.'],
  [/alias/, '"*" starts an alias, and it has no anchor', QUOTE_IT],
  [/maxDepth/, TOO_DEEP.cause, TOO_DEEP.fix],
  [/maxTotalMergeKeys/, 'aliases merge too many keys', 'Use fewer.'],
];

function refusalOf({ reason, mark }: YAMLException, text: string, place: (offset: number) => string): Refusal {
  const offset = Math.min(mark?.position ?? 0, text.trimEnd().length);
  if (reason.startsWith('duplicated'))
    return repeatedKey(place(offset), /[^:"'\n]+/.exec(text.slice(offset))?.[0] ?? '');
  const [, cause, fix] = PROBLEMS.find(([shape]) => shape.test(reason)) ?? ['', `invalid YAML (${reason})`, QUOTE_IT];
  return new Refusal(`${place(offset)}: ${cause}.`, fix);
}

/** Where a node starts, and for a map each key followed by its value. */
interface YamlNode {
  event: Event;
  children: YamlNode[];
}

function documentsOf(events: Event[]): YamlNode[] {
  const open: YamlNode[][] = [[]];
  for (const event of events) {
    const node: YamlNode = { event, children: [] };
    if (event.type === EVENT_ID.POP) open.pop();
    else open.at(-1)?.push(node);
    if (event.type === EVENT_ID.DOCUMENT || 'start' in event) open.push(node.children);
  }
  return (open[0] ?? []).flatMap(({ children }) => children);
}

function startOf({ event }: YamlNode): number {
  if ('start' in event) return event.start;
  if ('valueStart' in event) return event.valueStart;
  return 'anchorStart' in event ? event.anchorStart : -1;
}

function offsetOf(node: YamlNode | undefined, [step, ...rest]: KeyPath, text: string, offset: number): number {
  const children = node?.children ?? [];
  const isKey = ({ event }: YamlNode, index: number): boolean =>
    index % 2 === 0 && event.type === EVENT_ID.SCALAR && getScalarValue(text, event) === step;
  const index = typeof step === 'number' ? step : children.findIndex(isKey);
  const found = children[index];
  if (!found) return offset;
  return offsetOf(typeof step === 'number' ? found : children[index + 1], rest, text, Math.max(startOf(found), offset));
}

/** What aliases stand for counts toward the limits, so that a small file cannot unfold into a huge or endless one. */
function checkUnfolded(top: unknown, place: (path: KeyPath) => string): void {
  let size = 0;
  const visit = (value: unknown, depth: number, key: string | undefined): void => {
    const refuse = (cause: string, fix: string): never => {
      throw new Refusal(`${place(key === undefined ? [] : [key])}: ${cause}.`, fix);
    };
    size += 1 + (typeof value === 'string' ? value.length : 0);
    if (size > MAX_FILE_BYTES) refuse('aliases expand the file past the limit of 2 MiB', 'Use fewer.');
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_NESTING) refuse(TOO_DEEP.cause, TOO_DEEP.fix);
    for (const [name, child] of Object.entries(value)) visit(child, depth + 1, key ?? name);
  };
  visit(top, 1, undefined);
}

export function yamlSource(text: string, file: string): ParsedFile {
  const lineAt = lineFinder(text);
  const place = (offset: number): string => `${file}:${lineAt(offset)}`;
  let events: Event[];
  let values: unknown[];
  try {
    // The library counts a scalar, and a map's first key, as levels too.
    events = parseEvents(text, { maxDepth: MAX_NESTING + 2 });
    values = constructFromEvents(events, { source: text, schema: CORE_SCHEMA.withTags(mergeTag) });
  } catch (error) {
    throw error instanceof YAMLException ? refusalOf(error, text, place) : error;
  }
  let nodes: YamlNode[] | undefined;
  const offsetIn = (document: number, path: KeyPath): number => {
    nodes ??= documentsOf(events);
    const node = nodes[document];
    return node ? offsetOf(node, path, text, startOf(node)) : 0;
  };
  const [first = 0, second] = values.flatMap((value, index) => (value === null ? [] : index));
  if (second !== undefined) {
    const marker = text.lastIndexOf('\n---', offsetIn(second, [])) + 1;
    throw new Refusal(
      `${place(marker || offsetIn(second, []))}: a second YAML document starts here.`,
      'Merge the two.',
    );
  }
  checkUnfolded(values[first], (path) => place(offsetIn(first, path)));
  return { file, value: values[first] as Json | undefined, lineOf: (path) => lineAt(offsetIn(first, path)) };
}
