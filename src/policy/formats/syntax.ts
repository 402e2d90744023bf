import { visit } from 'jsonc-parser';
import { JSONC, readJson } from '../../documents/json-read.ts';
import { Refusal } from '../../errors.ts';
import { repeatedKey, type Source } from './field.ts';

const JSON_START = /^(?:\{\s*["}/]|\/[/*])/;
const TOML_START = /^(?:\[\[?[\w."' \t-]+\]|[\w."'-]+[ \t]*=)/;

/** JSON, TOML or YAML, told apart by the first line that is not a comment. */
export async function readSource(bytes: Buffer, file: string): Promise<Source> {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  const damaged = text.search(/[\0\ufffd]/);
  if (damaged >= 0) {
    const line = text.slice(0, damaged).split('\n').length;
    throw new Refusal(`${file}:${line}: the file is not UTF-8 text.`, 'Save it as UTF-8.');
  }
  if (JSON_START.test(text.trimStart())) return jsonSource(bytes, text, file);
  if (TOML_START.test(/^[ \t]*([^\s#].*)/m.exec(text)?.[1] ?? '')) {
    return (await import('./syntax-toml.ts')).tomlSource(text, file);
  }
  return (await import('./syntax-yaml.ts')).yamlSource(text, file);
}

function jsonSource(bytes: Buffer, text: string, file: string): Source {
  const { value, problem, lineOf } = readJson(bytes, file, JSONC);
  if (problem) throw new Refusal(`${file}:${problem.line}: ${problem.cause}.`, problem.fix);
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
