import { remembering } from '../../basics/remembering.ts';
import { maskSecrets } from '../../text/secrets.ts';

const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const unicodeEscape = (character: string): string =>
  character.split('').reduce((text, unit) => `${text}\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`, '');

/** Controls, line separators, and the invisible characters that reorder or hide text. Plain ASCII never builds this. */
const escapeUnsafe = (run: string, spell: (character: string) => string): string =>
  run.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spell);

/** Text from a file, fit for one line of a terminal: secrets masked, controls spelled out. */
export const safe = (text: string): string =>
  maskSecrets(text).replace(/[^ -~]+/g, (run) =>
    escapeUnsafe(run, (character) => NAMED[character] ?? unicodeEscape(character)),
  );

/** JSON with secrets masked, and with no raw character that a terminal would act on. */
export function safeJson(document: unknown): string {
  // A report has the same file and reason thousands of times.
  const masked = remembering(maskSecrets);
  const json = JSON.stringify(document, (_, value) => (typeof value === 'string' ? masked(value) : value), 2);
  return json.replace(/[^\n -~]+/g, (run) => escapeUnsafe(run, unicodeEscape));
}

export const WIDTH = 80;

/** Makes `text` safe, and breaks it at spaces. `lead` starts the first line, and later lines line up after it. */
export function wrap(text: string, lead = '', width: number = WIDTH): string[] {
  const room = width - lead.length;
  let rest = safe(text);
  if (rest.length <= room) return [lead + rest];
  const lines: string[] = [];
  while (rest.length > room) {
    const space = rest.lastIndexOf(' ', room);
    // A long path stays whole, so that it can be copied.
    const end = space > 0 ? space : rest.indexOf(' ', room);
    if (end < 0) break;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end + 1);
  }
  return [...lines, rest].map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line);
}
