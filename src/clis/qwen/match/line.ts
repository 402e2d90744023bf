// Qwen Code cuts a line up without parsing it, so `$(a | b)` is two commands, and so is each line of a here-document.

const QUOTED = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?|\\.`;
const SEPARATOR = new RegExp(String.raw`${QUOTED}|[<>]\s?&|&>|(&&|\|\||;;|\|&|[|;&\n])`, 'gs');

export interface Segment {
  text: string;
  /** The operator that ends it. */
  end: string;
}

export function segmentsOf(line: string): Segment[] {
  const segments: Segment[] = [];
  let start = 0;
  for (const { index, 1: end } of line.matchAll(SEPARATOR)) {
    if (!end) continue;
    segments.push({ text: line.slice(start, index).trim(), end });
    start = index + end.length;
  }
  return [...segments, { text: line.slice(start).trim(), end: '' }].filter(({ text }) => text);
}

/** The pieces that rules are matched against. A plain command's comment is not cut up. */
export function commandsOf(line: string): string[] {
  const texts = /^[^\\$`;&|(){}<>\n'"#]+[ \t]#[^\n]*$/.test(line) ? [] : segmentsOf(line).map(({ text }) => text);
  return texts.length > 1 ? texts : [line.trim()];
}

const TOKEN =
  /\|\||&&|;;|\|&|<\(|<<<|>>|>&|<&|[&;()|<>]|((?:\\['"|&;()<> \t]|[^\s'"|&;()<>]|"(?:\\"|[^"])*"|'[^']*')+)/g;
const PIECE = /'([^']*)'|"((?:\\"|[^"])*)"|\\(.)|\$(?:\{[^}]*\}|[*@#?$!-]|\w+)|[*?#]/gs;

/** A command as a rule sees it: no quotes, variables or leading assignments, and each unquoted glob as the word `glob`. */
export function matchedText(command: string): string {
  const words: string[] = [];
  for (const [token, word] of command.matchAll(TOKEN)) {
    let [isGlob, comment] = [false, false];
    const value = word?.replace(PIECE, (piece, single, double, escaped) => {
      if (comment) return '';
      comment = piece === '#';
      isGlob ||= /^\\?[*?]$/.test(piece);
      const inQuotes = double?.replace(/\\(["\\$])|\$(?:\{[^}]*\}|[*@#?$!-]|\w+)/g, '$1');
      return single ?? inQuotes ?? escaped ?? (comment ? '\0' : '');
    });
    const text = value?.split('\0')[0] ?? token;
    if (comment && !text) break;
    if (words.length > 0 || isGlob || !/^[A-Za-z_]\w*=/.test(text)) words.push(isGlob && !comment ? 'glob' : text);
    if (comment) break;
  }
  return words.join(' ');
}

/** Words as its search for files sees them, with no brackets around them. */
export const wordsOf = (command: string): string[] =>
  (command.match(/(?:'[^']*'?|"[^"\\]*(?:\\.[^"\\]*)*"?|\\.|[^ \t'"\\]+)+/gs) ?? [])
    .map((word) =>
      word
        .replace(
          /'([^']*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?|\\(.)/gs,
          (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\(.)/gs, '$1'),
        )
        .replace(/^\(+|(?<![)&])[)&]+$/g, ''),
    )
    .filter((word) => word && word !== '{' && word !== '}');

/** What `bash -c '...'` runs, or undefined for any other command. */
export function unwrapped(command: string): string | undefined {
  const [, single, double, bare] =
    /^\s*(?:\w+=\S*\s+)*(?:\S*\/)?(?:ba|z)?sh\s+(?:-o\s+\w+\s+|-[\w-]+\s+)*?-[a-z]*c[a-z]*\s+(?:'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|(\S+))/s.exec(
      command,
    ) ?? [];
  return single || double || bare;
}

export function withoutDocuments(line: string): string {
  if (!line.includes('<<')) return line;
  const ends: string[] = [];
  const kept = line.split('\n').filter((text) => {
    if (ends.length > 0) {
      if (text.trim() === ends[0]) ends.shift();
      return false;
    }
    for (const [, end] of text.matchAll(/'[^']*'?|"[^"]*"?|<<<|<<-?\s*['"]?([\w./-]+)['"]?/g)) if (end) ends.push(end);
    return true;
  });
  return kept.join('\n');
}
