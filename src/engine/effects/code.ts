import { addAction } from '../actions/hit.ts';
import { destroysData } from '../actions/sql.ts';
import { type Argument, joined, literal, type Stream, valuesOf } from '../programs/argument.ts';
import { withRole } from '../programs/usage.ts';
import { argumentsAt, JAVASCRIPT, receiverAt, type Token, tokensOf } from './code-tokens.ts';
import { addFetch, useFile } from './files.ts';
import { cannotKnow, deeper, type Invocation, type Scope, spend, UNSEEN } from './state.ts';

const STARTS =
  /^(?:system|popen[23]?|Popen|exec(?:File)?Sync|execFile|spawnSync|check_(?:call|output)|get(?:status)?output|shell_exec|passthru|proc_open|execa\w*|(?:exec|spawn)[lv]p?e?|capture[23]e?|create_subprocess_\w+|script)$/;
/** Common names, which start a program only where the code has loaded the means. */
const MAY_START = /^(?:run|call|exec|spawn|Command)$/;
const MEANS = /subprocess|child_process|shelljs|\bpty\b|pexpect|Bun\.|Deno\.|Open3/;
const OPENS = /^(?:open|fopen|openSync|file)$/;
const READS =
  /^(?:readFile(?:Sync)?|readTextFile(?:Sync)?|createReadStream|read|readlines|readfile|foreach|file_get_contents|(?:read|scan)_(?:csv|table|json|excel|parquet)|loadtxt|genfromtxt|dotenv_values|slurp)$/;
const WRITES =
  /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|file_put_contents|makedirs|mkdirSync|to_(?:csv|json|excel|parquet)|truncate(?:Sync)?)$/;
const REMOVES = /^(?:unlink(?:Sync)?|rm(?:dir)?(?:Sync)?|remove(?:Sync)?|rm_f)$/;
const REMOVES_ALL =
  /^(?:rmtree|rm_rf|rm_r|remove_tree|remove_dir|remove_entry(?:_secure)?|rimraf(?:Sync)?|emptyDir(?:Sync)?)$/;
const COPIES = /^(?:copy(?:file|2|tree|File|FileSync)?|cp(?:Sync)?|rename(?:Sync)?|move|symlink(?:Sync)?)$/;
const FETCHES = /^(?:fetch|urlopen|urlretrieve|get|post|Request|open|file_get_contents)$/;
/** With no path, these read `.env`. */
const LOADS_ENV = /^(?:load_dotenv|dotenv_values|loadEnvFile|dotenv(?:\/config|\/load)?)$/;
/** Methods of Python's `Path`. */
const PATH_METHOD = /^(?:(?:read|write)_(?:text|bytes)|open|unlink|touch)$/;
/** Methods that are too common to go by their own name alone, as in `text.replace` and `stdout.write`. */
const QUALIFIED: Record<string, string> = {
  'os.replace': 'rename',
  'File.write': 'writeFile',
  'Bun.write': 'writeFile',
};
const QUERIES = /^(?:execute(?:script)?|exec|query|raw|sql|text|\$executeRawUnsafe)$/;
/** Methods of ORMs, database drivers and boto3. */
const DESTROYS =
  /^(?:drop_all|drop_?[dD]atabase|flush(?:all|db)|terminate_instances|delete_(?:bucket|table|stack|(?:db_)?cluster|db_instance))$/;
const CALLS = [STARTS, MAY_START, OPENS, READS, WRITES, REMOVES, REMOVES_ALL, COPIES, FETCHES, QUERIES];

/** The calls that have been given another name: `import system as s`, `{ execSync: x }` and `x = os.system`. */
function renamed(tokens: Token[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const [at, { text, quote }] of tokens.entries()) {
    const next = tokens[at + 1]?.text ?? ';';
    if (quote || !/^(?:as|[:;\n])$/.test(next) || !CALLS.some((kind) => kind.test(text))) continue;
    const name = /^(?:as|:)$/.test(next) ? tokens[at + 2] : tokens[at - 3]?.text === '=' ? tokens[at - 4] : undefined;
    if (name && !name.quote) names.set(name.text, text);
  }
  return names;
}

/** `isRecursive` is for the option of Node's `rm`. */
function useInCall(name: string, [first, second]: Argument[], isRecursive: boolean, call: Invocation): void {
  if (!first) return;
  if (OPENS.test(name)) useFile(/^(?:[wax]|r\+|>)/.test(second?.value ?? '') ? 'write' : 'read', first, call);
  if (READS.test(name) || COPIES.test(name)) useFile('read', first, call);
  if (COPIES.test(name) && second) useFile('write', second, call);
  if (/^(?:rename|move)/.test(name) && second) useFile('remove', first, call, { recursive: true, moved: true });
  if (WRITES.test(name)) useFile('write', first, call);
  if (REMOVES.test(name) || REMOVES_ALL.test(name))
    useFile('remove', first, call, { recursive: isRecursive || REMOVES_ALL.test(name) });
}

/** Perl's `open(F, "<", "x")` and `open(F, "<x")`, as a path and a mode. */
const perlOpen = (args: Argument[]): Argument[] => [
  literal(args.at(-1)?.value.replace(/^[<>+\s]+/, '') ?? ''),
  ...args.slice(1),
];

/** The string of `"date" | getline`, `print x | "sh"` or `getline x < "file"`. */
function awkRedirect(tokens: Token[], at: number, call: Invocation): void {
  const [first, second, before, text = '', next, last] = [-3, -2, -1, 0, 1, 2].map((step) => tokens[at + step]?.text);
  if ((before === '|' && second !== '|') || (next === '|' && last === 'getline'))
    call.scope.trace.interpret(text, call.shell, { ...deeper(call.scope), stdin: UNSEEN });
  if (before === '<' && [first, second].includes('getline')) useFile('read', literal(text), call);
}

/** Code that is being read, with what has been found in it so far. */
interface Reading {
  code: string;
  language: string;
  tokens: Token[];
  call: Invocation;
  /** For what the code starts. */
  inner: Scope;
  /** The variables that hold a literal. */
  names: Map<string, Argument[]>;
  canStart: boolean;
  fetches: boolean;
  evaluates: boolean;
}

function argsAt(start: number, { tokens, names, call: { scope } }: Reading): Argument[] {
  const args = argumentsAt(tokens, start, names, scope.trace.surroundings.home);
  const length = args.reduce((sum, { value }) => sum + value.length, 0);
  spend(scope, 100 + length);
  return args;
}

/** `Path('a').read_text()` and `p.write_text(x)`. */
function readPathMethod(name: string, at: number, reading: Reading): void {
  const { tokens, names, call } = reading;
  const start = receiverAt(tokens, at);
  const [path] = start === at - 2 ? (names.get(tokens[start]?.text ?? '') ?? []) : argsAt(start, reading);
  if (!path) return;
  if (name === 'open' || name === 'unlink') useInCall(name, [path, ...argsAt(at + 1, reading)], false, call);
  else useFile(name.startsWith('read') ? 'read' : 'write', path, call);
}

/** A call of one of `CALLS`, whose name is at a token. */
function readCall(name: string, at: number, reading: Reading): void {
  const { code, language, tokens, call, inner, canStart } = reading;
  const { shell, scope } = call;
  const starts = STARTS.test(name) || (canStart && MAY_START.test(name)) || (language === 'lua' && name === 'execute');
  const given = argsAt(at + 1, reading);
  // `os.spawnl` takes a mode first.
  const args = language === 'perl' && name === 'open' ? perlOpen(given) : given.slice(/^spawn[lv]/.test(name) ? 1 : 0);
  const [first] = args;
  if (!first) return;
  if (starts && first.unknownFrom === 0) cannotKnow('code', scope);
  if (QUERIES.test(name) && !code.includes(':memory:') && destroysData(first.value))
    addAction('destroy', language, call);
  if (first.unknownFrom === 0 && !first.value.includes('/')) return;
  // `' '.join(['a', 'b'])` gives ` a` and `b`.
  const line = first.value.startsWith(' ') ? joined(args) : first;
  if (starts && (/\s/.test(first.value) || args.length === 1)) scope.trace.interpret(line.value, shell, inner);
  else if (starts) scope.trace.start(/^(?:exec|spawn)[lv]/.test(name) ? args.slice(1) : args, shell, inner);
  else if (/^https?:\/\//.test(first.value)) {
    addFetch(first, call);
    reading.fetches = true;
  } else {
    const isRecursive = code.includes('fs-extra') || tokens.slice(at, at + 30).some(({ text }) => text === 'recursive');
    useInCall(name, args, isRecursive, call);
  }
}

/** A name that is assigned to, or called. */
function readName(name: string, at: number, reading: Reading): void {
  const { language, tokens, names, call, inner } = reading;
  const [before, next, value] = [tokens[at - 1], tokens[at + 1], tokens[at + 2]];
  if (!next) return;
  const isLiteral = value?.quote || /^(?:\[|Path|pathlib|os|path)$/.test(value?.text ?? '');
  if (next.text === '=' && !next.quote && isLiteral) names.set(name, argsAt(at + 2, reading));
  reading.evaluates ||= name === 'eval' && tokens[at - 2]?.text === 'then';
  // `promisify(exec)('ls')`.
  if (next.text === ')' && value?.text === '(' && /^exec(?:File)?$/.test(name)) readCall(name, at + 1, reading);
  // Perl's `open F, "<a"` has no brackets.
  if (next.text !== '(' && !next.quote && !(language === 'perl' && name === 'open')) return;
  const isEval = /^(?:eval|exec|Function|runInThisContext)$/.test(name) && before?.text !== '.';
  reading.evaluates ||= isEval;
  if (isEval && value?.quote) readCode({ text: value.text, complete: true }, { ...call, scope: inner });
  if (before?.text === '.' && DESTROYS.test(name) && !reading.code.includes(':memory:'))
    addAction('destroy', language, call);
  if (before?.text === '.' && PATH_METHOD.test(name)) readPathMethod(name, at, reading);
  if (CALLS.some((kind) => kind.test(name))) readCall(name, at, reading);
}

/** Looks in Python, JavaScript, Perl, Ruby and the like for the commands, files and hosts that literals name. */
export function readCode({ text: code, downloaded }: Stream, call: Invocation): void {
  const { usage, shell, scope } = call;
  const [language = ''] = usage.command;
  spend(scope, 2 * code.length);
  const tokens = tokensOf(code, language);
  const inner = { ...deeper(scope), stdin: undefined };
  const canStart = MEANS.test(code) || /^(?:perl|ruby|php)$/.test(language);
  const reading: Reading = {
    code,
    language,
    tokens,
    call,
    inner,
    canStart,
    names: new Map(),
    fetches: false,
    evaluates: false,
  };
  const otherNames = renamed(tokens);
  // In `[open(f) for f in glob('a/*')]` the name is used before it is set.
  for (const [at, { text }] of tokens.entries()) {
    if (text === 'for' && tokens[at + 2]?.text === 'in' && /^(?:\[|glob|Path)$/.test(tokens[at + 3]?.text ?? ''))
      reading.names.set(tokens[at + 1]?.text ?? '', argsAt(at + 3, reading));
  }
  for (const [at, { text, quote }] of tokens.entries()) {
    if (quote && language.endsWith('awk')) awkRedirect(tokens, at, call);
    // In JavaScript backticks are a string, but for zx's $`ls`.
    if (quote === '`' && (!JAVASCRIPT.test(language) || tokens[at - 1]?.text === '$'))
      scope.trace.interpret(text, shell, inner);
    const name = otherNames.get(text) ?? QUALIFIED[`${tokens[at - 2]?.text}.${text}`] ?? text;
    if (!quote && /^[\w$]/.test(name)) readName(name, at, reading);
  }
  const loaded = [...tokens.map(({ text }) => text), ...valuesOf(withRole(usage, 'load'))];
  if (loaded.some((name) => LOADS_ENV.test(name))) useFile('read', literal('.env'), call, { maybe: true });
  if (language === 'osascript' && /with administrator privileges/i.test(code)) addAction('sudo', language, call);
  const runsDownload = reading.evaluates && (reading.fetches || scope.stdin?.downloaded);
  if (downloaded || runsDownload) addAction('remote-code', language, call);
}
