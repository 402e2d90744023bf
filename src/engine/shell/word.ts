import type { WordPart } from 'unbash';

/** Something in a word that the shell replaces before the command runs. */
export interface Expansion {
  /** `variable` is `$X` or `${X}`, `parameter` any other `${...}`, and `escape` is `$'...'` or `$"..."`. */
  kind: 'variable' | 'parameter' | 'command' | 'process' | 'arithmetic' | 'brace' | 'escape' | 'extglob';
  text: string;
  /** Inside double quotes. */
  quoted: boolean;
  /** Of a variable. */
  name?: string;
}

export interface Word {
  /** As typed. */
  text: string;
  /** With quotes and backslashes resolved. Expansions, globs and `~` stay as typed. */
  value: string;
  /** No expansion and no glob: the command receives `value`, apart from a leading `~`. */
  isStatic: boolean;
  /** It holds an unquoted `*`, `?` or `[...]`. */
  isGlob: boolean;
  expansions: Expansion[];
}

const KINDS: Partial<Record<WordPart['type'], Expansion['kind']>> = {
  CommandExpansion: 'command',
  ProcessSubstitution: 'process',
  ArithmeticExpansion: 'arithmetic',
  BraceExpansion: 'brace',
  AnsiCQuoted: 'escape',
  LocaleString: 'escape',
  ExtendedGlob: 'extglob',
};

function expansionsOf(part: WordPart, quoted: boolean): Expansion[] {
  const { text } = part;
  if (part.type === 'DoubleQuoted') return part.parts.flatMap((child) => expansionsOf(child, true));
  if (part.type === 'Glob') return part.parts?.flatMap((child) => expansionsOf(child, quoted)) ?? [];
  if (part.type === 'SimpleExpansion') return [{ kind: 'variable', text, quoted, name: text.slice(1) }];
  if (part.type === 'ParameterExpansion') {
    const plain = !part.prefix && !part.index && !part.operation;
    return [plain ? { kind: 'variable', text, quoted, name: part.parameter } : { kind: 'parameter', text, quoted }];
  }
  const kind = KINDS[part.type];
  return kind ? [{ kind, text, quoted }] : [];
}

export function toWord(node: { text: string; value?: string; parts?: readonly WordPart[] | undefined }): Word {
  const { text, value = text, parts } = node;
  if (!parts) return { text, value, isStatic: true, isGlob: false, expansions: [] };
  const expansions = parts.flatMap((part) => expansionsOf(part, false));
  const isGlob = parts.some(({ type }) => type === 'Glob');
  return { text, value, isStatic: expansions.length === 0 && !isGlob, isGlob, expansions };
}

/** A word's `text` or `value`, with each expansion replaced. */
export function withExpansions(text: string, { expansions }: Word, replace: (expansion: Expansion) => string): string {
  if (expansions.length === 0) return text;
  let [result, done] = ['', 0];
  for (const expansion of expansions) {
    const at = text.indexOf(expansion.text, done);
    if (at < 0) break;
    result += text.slice(done, at) + replace(expansion);
    done = at + expansion.text.length;
  }
  return result + text.slice(done);
}
