import type { Word } from '../../../engine/shell/word.ts';

/** Programs that are approved one subcommand at a time. Any other is approved by its name alone. */
const HAS_SUBCOMMANDS =
  /^(?:git|gh|glab|npm|npx|pnpm|yarn|cargo|go|pip|poetry|pipenv|conda|dotnet|gradle|mvn|bundle|composer|swift|flutter)$/;

const READERS =
  /^(?:basename|cal|cat|cd|cut|date|df|diff|dirname|du|echo|expr|false|file|free|grep|groups|head|hostname|id|ls|nl|printenv|ps|pwd|readlink|realpath|set|stat|tail|top|tr|true|type|uname|uniq|uptime|wc|whereis|which|whoami)$/;
/** It takes these for readers whatever follows, so `git branch -D x` runs unprompted. */
const GIT_READERS =
  /^git(?: (?:blame|branch|describe|diff|grep|log|ls-files|ls-remote|rev-parse|shortlog|show|status|tag))?$/;
const GH_READERS =
  /^(?:|help.*|--help|status.*|search .*|auth status|pr(?: (?:checks|diff|list|status|view))?|issue(?: (?:list|status|view))?|(?:gist|release|repo|run|workflow)(?: (?:list|view))?)$/;

/** The name under which Copilot remembers an approval: `make` for `make test`, and `npm run` for `npm run build`. */
export function identifierOf([name, ...args]: Word[]): string {
  const program = name?.text ?? '';
  const [next] = args.filter(({ text }) => program !== 'git' || text !== '--no-pager');
  const counts =
    HAS_SUBCOMMANDS.test(program) && next && (program === 'git' || next.text === next.value) && next.isStatic;
  return counts ? `${program} ${next.text}` : program;
}

/** How an approved identifier reads as a command pattern. Undefined if no command has that identifier. */
export function patternOf(approved: string): string | undefined {
  const [program = '', ...rest] = approved.replace(/:\*$/, '').split(' ');
  const most = HAS_SUBCOMMANDS.test(program) ? 1 : 0;
  if (rest.length > most) return undefined;
  return rest.length < most && !approved.endsWith(':*') ? program : [program, ...rest, '*'].join(' ');
}

export function onlyReads(words: Word[]): boolean {
  const [program = '', ...args] = words.map(({ text }, at) => (at === 0 ? text : (words[at]?.value ?? '')));
  const lacks = (pattern: RegExp): boolean => !args.some((word) => pattern.test(word));
  const identifier = identifierOf(words);
  // Where options matter, it trusts no word that is made of several pieces, such as `--since="1 day"` or `HEAD@{1}`.
  const isPieced = ({ text }: Word): boolean =>
    /['"${}]/.test(text) && !/^(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\w+|\$\{[^}]*\})$/s.test(text);
  if (/^(?:git|gh|sort|find|rg)$/.test(program) && words.some(isPieced)) return false;
  if (identifier === 'git remote') return lacks(/^(?:add|remove|rm|rename|prune|update|set-\w+)$/);
  if (program === 'gh') return GH_READERS.test(args.slice(0, 2).join(' '));
  if (program === 'sed') return args.length === 3 && args[0] === '-n' && /^\d+(?:,\d+)?p$/.test(args[1] ?? '');
  if (program === 'find') return lacks(/^-(?:delete|exec|ok|fprint|fls)/);
  if (program === 'sort') return lacks(/^-o|^--(?:output|compress-program)/);
  if (program === 'rg') return lacks(/^--pre(?:$|=|-glob)/);
  return READERS.test(program) || GIT_READERS.test(identifier);
}

/** The arguments that it checks as paths: all that are not options, whether or not the program opens them. */
export function pathsIn([name, ...words]: Word[]): string[] {
  const [program, args] = [name?.text, words.map(({ value }) => value)];
  const after = (pattern: RegExp): string[] =>
    args.filter((word, at) => !word.startsWith('-') && !pattern.test(args[at - 1] ?? ''));
  if (program === 'echo' || program === 'ps') return [];
  if (program === 'find') return after(/^-i?(?:name|path|regex|wholename)$/);
  if (program === 'sed') return after(/^-e$/).slice(args.includes('-e') ? 0 : 1);
  if (program !== 'grep' && program !== 'rg') return args.filter((word) => !word.startsWith('-'));
  const given = args.some((word) => /^-[ef]$|^--(?:file|regexp)/.test(word));
  const files = args.flatMap((word) => /^--file=(.+)/.exec(word)?.[1] ?? []);
  return [...files, ...after(/^-[eg]$|^--glob$/).slice(given ? 0 : 1)];
}
