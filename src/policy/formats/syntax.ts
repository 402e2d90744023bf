import { visit } from 'jsonc-parser';
import { Refusal, refusalAt } from '../../basics/errors.ts';
import { JSONC, lineFinder, readJson } from '../../documents/json-read.ts';
import { type ParsedFile, repeatedKey } from './field.ts';

const JSON_START = /^(?:\{\s*["}/]|\/[/*])/;
const TOML_START = /^(?:\[\[?[\w."' \t-]+\]|[\w."'-]+[ \t]*=)/;

/** What saving or pasting does to a file, which a parser would report as something else. */
const DAMAGE: [shape: RegExp, cause: string, fix: string][] = [
  [/[\0\ufffd]/, 'the file is not UTF-8 text', 'Save it as UTF-8.'],
  [/^```/m, 'a Markdown code fence was pasted with the text', 'Remove the lines that start with ```.'],
  [/^[\w \t"'=:-]*\u00a0/m, 'a no-break space stands where a space should', 'Type that space again.'],
];

/** JSON, TOML or YAML, told apart by the first line that is not a comment. */
export async function readSource(bytes: Buffer, file: string): Promise<ParsedFile> {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  for (const [shape, cause, fix] of DAMAGE) {
    const offset = text.search(shape);
    if (offset >= 0) throw new Refusal(`${file}:${lineFinder(text)(offset)}: ${cause}.`, fix);
  }
  if (JSON_START.test(text.trimStart())) return jsonSource(bytes, text, file);
  if (TOML_START.test(/^[ \t]*([^\s#].*)/m.exec(text)?.[1] ?? '')) {
    return (await import('./syntax-toml.ts')).tomlSource(text, file);
  }
  return (await import('./syntax-yaml.ts')).yamlSource(text, file);
}

function jsonSource(bytes: Buffer, text: string, file: string): ParsedFile {
  const { value, problem, lineOf } = readJson(bytes, file, JSONC);
  if (problem) throw refusalAt(file, problem);
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (open.at(-1)?.has(key)) throw repeatedKey(`${file}:${line + 1}`, key);
      open.at(-1)?.add(key);
    },
  });
  return { file, value, lineOf };
}
