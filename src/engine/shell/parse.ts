import {
  type Assignment,
  type Command,
  forEachChild,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { MAX_NESTING, REMEMBERED_CHARACTERS } from '../../basics/limits.ts';
import { remembering } from '../../basics/remembering.ts';
import { toWord, type Word } from './word.ts';

export type Construct =
  | 'substitution'
  | 'process'
  | 'subshell'
  | 'group'
  | 'pipeline'
  | 'background'
  | 'if'
  | 'for'
  | 'while'
  | 'case'
  | 'select'
  | 'function'
  | 'coproc'
  | 'arithmetic';

export interface Redirect {
  operator: Redirection['operator'];
  /** The file, descriptor, here-string or here-document body. */
  target: Word;
  /** For a here-document: its delimiter is quoted, so the body is plain text. */
  literal?: boolean;
}

export interface Variable {
  name: string;
  value: Word;
}

export interface SimpleCommand {
  /** As typed, with its assignments and redirects. */
  text: string;
  assignments: Variable[];
  /** Empty for a bare assignment, and for the redirects of a compound command. `[[ ... ]]` is given as words too. */
  words: Word[];
  redirects: Redirect[];
  /** What it is nested in, outermost first. */
  within: Construct[];
  /** The operator just before it in a list or a pipeline, if that is not `;` or a newline. */
  after?: string;
}

export interface CommandLine {
  /** In the order that they start: a substitution comes before the command that holds it. */
  commands: SimpleCommand[];
  constructs: Set<Construct>;
  /** Each `for` loop's variable, with the words that it takes. */
  loops: { name: string; words: Word[] }[];
  /** Bash would reject the line, or it is past the nesting limit. `commands` is then what could be recovered. */
  failed: boolean;
}

const CONSTRUCTS: Partial<Record<SyntaxNode['type'], Construct>> = {
  CommandExpansion: 'substitution',
  ArithmeticCommandExpansion: 'substitution',
  ProcessSubstitution: 'process',
  Subshell: 'subshell',
  BraceGroup: 'group',
  If: 'if',
  For: 'for',
  While: 'while',
  Case: 'case',
  Select: 'select',
  Function: 'function',
  Coproc: 'coproc',
  ArithmeticFor: 'arithmetic',
  ArithmeticCommand: 'arithmetic',
};

function constructOf(node: SyntaxNode): Construct | undefined {
  if (node.type === 'Statement') return node.background ? 'background' : undefined;
  if (node.type === 'Pipeline') return node.commands.length > 1 ? 'pipeline' : undefined;
  return CONSTRUCTS[node.type];
}

function toRedirect(node: Redirection): Redirect {
  if (node.type !== 'HereDoc') return { operator: node.operator, target: toWord(node.target ?? { text: '' }) };
  return { operator: node.operator, target: toWord(node.body), literal: node.delimiter?.quoted };
}

const assignedWord = ({ value }: Assignment): Word =>
  value.type === 'Word' ? toWord(value) : { ...toWord({ text: '(...)' }), isStatic: false };

/** `export X=1` has an assignment for an argument. */
function argumentWord(node: Command['args'][number]): Word {
  if (node.type === 'Word') return toWord(node);
  const word = assignedWord(node);
  return { ...word, text: node.text, value: `${node.name}=${word.value}` };
}

function testWords(node: SyntaxNode): Word[] {
  if (node.type === 'Word') return [toWord(node)];
  const words: Word[] = [];
  forEachChild(node, (child) => words.push(...testWords(child)));
  if (node.type === 'TestUnary') words.unshift(toWord({ text: node.operator }));
  if (node.type === 'TestBinary') words.splice(1, 0, toWord({ text: node.operator }));
  return words;
}

function partsOf(node: SyntaxNode): Pick<SimpleCommand, 'assignments' | 'words' | 'redirects'> | undefined {
  if (node.type === 'Redirected') return { assignments: [], words: [], redirects: node.redirects.map(toRedirect) };
  if (node.type === 'TestCommand') {
    return {
      assignments: [],
      words: [toWord({ text: '[[' }), ...testWords(node), toWord({ text: ']]' })],
      redirects: [],
    };
  }
  if (node.type !== 'Command') return undefined;
  return {
    assignments: node.prefix.flatMap((n) =>
      n.type === 'Assignment' ? [{ name: n.name, value: assignedWord(n) }] : [],
    ),
    words: [...(node.name ? [node.name] : []), ...node.args].map(argumentWord),
    redirects: node.redirects.map(toRedirect),
  };
}

/** Bash takes `time` for a keyword, and rules take it for a wrapper of the pipeline's first command. */
function addTime({ prefixes, commands }: Pipeline, found: SimpleCommand[]): void {
  const time = prefixes.find((prefix) => prefix.type === 'Time');
  const depth = found.at(-1)?.within.length;
  const first = found.find(({ within }) => within.length === depth);
  if (!time || !first || commands[0]?.type !== 'Command' || first.assignments.length > 0) return;
  const words = time.posix ? ['time', '-p'] : ['time'];
  first.words.unshift(...words.map((text) => toWord({ text })));
  first.text = [...words, first.text].join(' ');
}

const SHORT_LINE = 400;

/** unbash slows down with the product of substitutions, here-documents and length. No real line comes near this. */
export function isTangled(source: string): boolean {
  if (source.length < SHORT_LINE) return false;
  const [substitutions, documents] = [source.split(/[$<>]\(/).length - 1, source.split('<<').length];
  return substitutions * documents * source.length > 5e6;
}

/** The hook is asked about a line soon after a CLI's matcher, and a tree is large. */
const RECENT_CHARACTERS = 4096;

export const syntaxOf = remembering((source: string) => parse(source), RECENT_CHARACTERS);

function commandLineOf(source: string): CommandLine {
  const line: CommandLine = { commands: [], constructs: new Set(), loops: [], failed: false };
  const visit = (node: SyntaxNode, outer: Construct[], text: string, after?: string): void => {
    if (node.type === 'Word' && !node.parts) return;
    const construct = constructOf(node);
    if (construct) line.constructs.add(construct);
    const within = construct ? [...outer, construct] : outer;
    if (within.length > MAX_NESTING) throw new RangeError('nested too deeply');
    if (node.type === 'Script' && node.errors?.length) line.failed = true;
    if (node.type === 'For') line.loops.push({ name: node.name.value, words: node.wordlist?.map(toWord) ?? [] });
    const inner = (node.type === 'Script' && node.source) || text;
    const operators = node.type === 'AndOr' || node.type === 'Pipeline' ? node.operators : [];
    const known = line.commands.length;
    let index = 0;
    forEachChild(node, (child) => {
      if (child.type === 'Time' || child.type === 'Negation') return;
      const first = node.type === 'Pipeline' && index === 0;
      visit(child, within, inner, first ? after : operators[index - 1]);
      index++;
    });
    const parts = partsOf(node);
    const start = node.type === 'Redirected' ? node.command.end : node.pos;
    if (parts) {
      const { assignments, words, redirects } = parts;
      line.commands.push({ text: text.slice(start, node.end).trim(), assignments, words, redirects, within, after });
    }
    if (node.type === 'Pipeline') addTime(node, line.commands.slice(known));
  };
  if (isTangled(source)) return { ...line, failed: true };
  try {
    visit(syntaxOf(source), [], source);
  } catch {
    line.failed = true;
  }
  return line;
}

/** Every simple command of a Bash command line, however deeply nested. Never throws. Callers must not change the result. */
export const parseCommandLine = remembering(commandLineOf, REMEMBERED_CHARACTERS);
