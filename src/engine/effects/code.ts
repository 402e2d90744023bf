import { addAction } from '../actions/hit.ts';
import { type Argument, joined, literal, type Stream, unknown } from '../programs/argument.ts';
import { addFetch, useFile } from './files.ts';
import { deeper, type Invocation, spend } from './state.ts';

/** A string literal, or a name or a sign of the code around it. */
interface Token {
  text: string;
  quote?: string;
}

const STRING = String.raw`"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?|\x60(?:\\[\s\S]|[^\x60\\])*\x60?`;
const JAVASCRIPT = /^(?:node|nodejs|tsx|ts-node|bun|deno|zx|yarn)$/;

function tokensOf(code: string, language: string): Token[] {
  const comment = JAVASCRIPT.test(language) ? String.raw`//.*|/\*[\s\S]*?(?:\*/|$)` : '(?<![$])#.*';
  const pattern = new RegExp(String.raw`(${comment})|[rbf]{0,2}(${STRING})|(?:qx|%x)[({]([^)}\n]*)|[\w$]+|\S|\n`, 'g');
  return [...code.matchAll(pattern)].flatMap(([text, skipped, string, command]): Token | [] => {
    if (skipped) return [];
    if (command !== undefined) return { text: command, quote: '`' };
    if (!string) return { text };
    const quote = /^(?:"""|'''|.)/.exec(string)?.[0] ?? '';
    const inner = string.slice(quote.length, -quote.length);
    return { text: inner.replace(/\\([\\'"`n])/g, (_, letter) => (letter === 'n' ? '\n' : letter)), quote };
  });
}

const STARTS =
  /^(?:system|popen[23]?|Popen|exec(?:File)?Sync|execFile|spawnSync|check_(?:call|output)|get(?:status)?output|shell_exec|passthru|proc_open|execa\w*|exec[lv]p?e?|capture[23]e?|create_subprocess_\w+|script)$/;
/** Common names, which start a program only where the code has loaded the means. */
const MAY_START = /^(?:run|call|exec|spawn|Command)$/;
const MEANS = /subprocess|child_process|\bpty\b|pexpect|Bun\.|Deno\.|Open3/;
const OPENS = /^(?:open|fopen|openSync|Path|file)$/;
const READS =
  /^(?:readFile(?:Sync)?|readTextFile(?:Sync)?|createReadStream|read|readlines|readfile|foreach|file_get_contents|read_csv|dotenv_values|slurp)$/;
const WRITES =
  /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|file_put_contents|truncate(?:Sync)?|write_text|write_bytes)$/;
const REMOVES = /^(?:unlink(?:Sync)?|rm(?:dir)?(?:Sync)?|remove(?:Sync)?|rm_f)$/;
const REMOVES_ALL = /^(?:rmtree|rm_rf|rm_r|remove_tree|remove_dir|rimraf)$/;
const COPIES = /^(?:copy(?:file|2|tree|File|FileSync)?|cp(?:Sync)?|rename(?:Sync)?|move|symlink(?:Sync)?)$/;
const FETCHES = /^(?:fetch|urlopen|urlretrieve|get|post|Request|open|file_get_contents)$/;
const HOME = /^(?:homedir|home|HOME)$/;
const JOINS =
  /^(?:join|resolve|expanduser|expand_path|abspath|Path|split|str|os|path|require|process|env|environ|ENV|shlex|pathlib|Dir|File)$/;
const MOST_TOKENS = 200;

/** The arguments of the call, or the value, that starts at a token: `'a' + x, ['b']` gives `a$x` and `b`. */
function argumentsAt(tokens: Token[], start: number, names: Map<string, Argument[]>, home: string): Argument[] {
  const args: Argument[][] = [[]];
  /** For each open bracket, whether its commas join a path. */
  const open: boolean[] = [];
  for (let at = start; at < Math.min(tokens.length, start + MOST_TOKENS); at++) {
    const { text, quote } = tokens[at] as Token;
    const [current = [], before, next] = [args.at(-1), tokens[at - 1]?.text ?? '', tokens[at + 1]?.text];
    if (HOME.test(text) && (!quote || text === 'HOME')) current.push(literal(home));
    else if (quote)
      current.push(
        /^(?:os|(?:node:)?path)$/.test(text) && before === '('
          ? literal('')
          : literal(text.replace(/^~(?=\/|$)/, () => home)),
      );
    else if ('(['.includes(text)) open.push(text === '(' && /^(?:join|resolve|Path)$/.test(before) && at > start);
    else if (')]'.includes(text)) {
      if (open.pop() === undefined || (open.length === 0 && tokens[start]?.text === '(')) break;
    } else if (text === '/' || (text === ',' && open.at(-1))) current.push(literal('/'));
    else if (text === ',') args.push([]);
    else if (text === '{' || next === '=' || (open.length === 0 && /^[;\n}]$/.test(text))) {
      if (before !== 'args' && text !== 'args' && text !== 'mode' && next !== 'args') break;
    } else if (names.has(text)) {
      const [first = literal(''), ...more] = names.get(text) ?? [];
      current.push(first);
      args.push(...more.slice(0, MOST_TOKENS).map((arg) => [arg]));
    } else if (/^[\w$]/.test(text) && !JOINS.test(text) && text !== 'args')
      current.push(unknown(`$${text.replace('$', '')}`));
  }
  return args.filter((pieces) => pieces.length > 0).map((pieces) => joined(pieces, ''));
}

/** Looks in Python, JavaScript, Perl, Ruby and the like for the commands, files and hosts that literals name. */
export function readCode({ text: code, downloaded }: Stream, call: Invocation): void {
  const { usage, shell, scope } = call;
  const { trace } = scope;
  const [language = ''] = usage.command;
  spend(scope, 2 * code.length);
  const tokens = tokensOf(code, language);
  const names = new Map<string, Argument[]>();
  const canStart = MEANS.test(code) || /^(?:perl|ruby|php)$/.test(language);
  const inner = { ...deeper(scope), stdin: undefined };
  let [fetches, evaluates] = [false, false];
  for (const [at, { text, quote }] of tokens.entries()) {
    const [before, next] = [tokens[at - 1], tokens[at + 1]];
    if (quote === '`' && (!JAVASCRIPT.test(language) || before?.text === '$')) trace.interpret(text, shell, inner);
    if (quote || !next || !/^[\w$]/.test(text)) continue;
    const argsAt = (start: number): Argument[] => {
      const args = argumentsAt(tokens, start, names, trace.surroundings.home);
      spend(
        scope,
        args.reduce((sum, { value }) => sum + value.length, 20),
      );
      return args;
    };
    if (
      next.text === '=' &&
      !next.quote &&
      (tokens[at + 2]?.quote || /^(?:\[|Path|os|path)$/.test(tokens[at + 2]?.text ?? ''))
    )
      names.set(text, argsAt(at + 2));
    if (next.text !== '(' && !next.quote) continue;
    evaluates ||= /^(?:eval|exec|Function|runInThisContext)$/.test(text) && before?.text !== '.';
    const starts = STARTS.test(text) || (canStart && MAY_START.test(text));
    if (!starts && ![OPENS, READS, WRITES, REMOVES, REMOVES_ALL, COPIES, FETCHES].some((kind) => kind.test(text)))
      continue;
    const args = argsAt(at + 1);
    const method =
      text === 'Path' || text === 'file'
        ? tokens
            .slice(at, at + 12)
            .find((token, index, near) => near[index - 2]?.text === ')' && near[index - 1]?.text === '.' && token)?.text
        : undefined;
    // Perl's `open(F, "<", "x")` has the handle and the mode first.
    const [first, second] =
      language === 'perl' && text === 'open'
        ? [literal(args.at(-1)?.value.replace(/^[<>+\s]+/, '') ?? ''), args[1]]
        : args;
    if (!first || (first.unknownFrom === 0 && !first.value.includes('/'))) continue;
    if (starts) {
      const isLine = /\s/.test(first.value) || args.length === 1;
      if (isLine) trace.interpret(first.value, shell, inner);
      else trace.start(/^exec[lv]/.test(text) ? args.slice(1) : args, shell, inner);
    } else if (/^https?:\/\//.test(first.value)) {
      addFetch(first, call);
      fetches = true;
    } else if (OPENS.test(text)) {
      if (text === 'Path' && !/^(?:read|write|open|unlink)/.test(method ?? '')) continue;
      const writes = /^(?:[wax]|r\+|>)/.test(second?.value ?? '') || WRITES.test(method ?? '');
      useFile(method === 'unlink' ? 'remove' : writes ? 'write' : 'read', first, call);
    } else if (READS.test(text) || COPIES.test(text)) {
      useFile('read', first, call);
      if (COPIES.test(text) && second) useFile('write', second, call);
    } else if (WRITES.test(text) && before?.text !== ')' && !text.startsWith('write_')) useFile('write', first, call);
    else if (REMOVES_ALL.test(text) || REMOVES.test(text)) {
      const recursive = REMOVES_ALL.test(text) || tokens.slice(at, at + 30).some((token) => token.text === 'recursive');
      useFile('remove', first, call, { recursive });
    }
  }
  if (downloaded || (evaluates && (fetches || scope.stdin?.downloaded))) addAction('remote-code', language, call);
}
