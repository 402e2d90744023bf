import { REMEMBERED_CHARACTERS } from '../../../basics/limits.ts';
import { remembering } from '../../../basics/remembering.ts';
import { type Construct, parseCommandLine, type SimpleCommand } from '../../../engine/shell/parse.ts';
import { withoutDocuments } from './line.ts';

/** Only `reads` runs unprompted. Plan mode refuses `writes`, and asks about the rest. */
export type Safety = 'reads' | 'unknown' | 'writes';

const READERS =
  /^(?:basename|cat|cd|column|cut|df|dirname|du|echo|grep|head|ls|printenv|ps|pwd|stat|tail|wc|where|which|whoami)$/;
const WRITERS =
  /^(?:ch(?:grp|mod|own)|cp|install|ln|mk(?:dir|fifo|nod)|mv|rename|rm|rmdir|shred|touch|truncate|unlink|kill|killall|pkill)$/;
const GIT_READS = /^(?:blame|cat-file|describe|diff|grep|log|ls-files|rev-parse|show|status)$/;
const GIT_WRITES =
  /^(?:add|am|checkout|cherry-pick|clean|clone|commit|fetch|gc|init|merge|mv|pull|push|rebase|reset|restore|revert|rm|stash|switch)$/;
const PLAIN: Construct[] = ['subshell', 'group', 'pipeline', 'background'];

const has = (args: string[], pattern: RegExp): boolean => args.some((word) => pattern.test(word));
const operands = (args: string[]): string[] => args.filter((word) => !/^-./.test(word));
const unless = (args: string[], writes: RegExp | undefined, unknown: RegExp): Safety =>
  writes && has(args, writes) ? 'writes' : has(args, unknown) ? 'unknown' : 'reads';
const worst = (all: Safety[]): Safety => (['writes', 'unknown'] as const).find((it) => all.includes(it)) ?? 'reads';

function git([command = '--version', ...args]: string[]): Safety {
  if (command === '--version' || (command === '--help' && args.length === 0)) return 'reads';
  if (has(args, /^--(?:help|version)$/)) return 'unknown';
  if (GIT_WRITES.test(command)) return has(args, /^--dry-run$/) ? 'unknown' : 'writes';
  if (command === 'remote') {
    const [action = 'show'] = operands(args);
    return /^(?:show|get-url)$/.test(action) ? 'reads' : 'writes';
  }
  if (command === 'branch') {
    if (has(args, /^-[cCdDmMu]|^--(?:delete|move|copy|(?:un)?set-upstream|edit-description)/)) return 'writes';
    if (has(args, /^--(?:format|sort)$/)) return 'unknown';
    if (
      !args[0] ||
      has(args, /^(?:-[alr]|--(?:all|list|remotes|show-current|(?:no-)?(?:contains|merged)|points-at))(?:=|$)/)
    )
      return 'reads';
    return operands(args).length > 0 ? 'writes' : 'unknown';
  }
  if (!GIT_READS.test(command)) return 'unknown';
  return unless(
    args,
    /^--output(?:=|$)/,
    /^--(?:ext-diff|filters|show-signature|textconv|open-files-in-pager)\b|^-O|%G[?A-Z]/,
  );
}

const SED_ADDRESS = String.raw`(?:(?:\d+|\$)(?:\s*,\s*(?:\d+|\$))?|/(?:\\.|[^/\\])*/)?`;
const SED_COMMAND = new RegExp(
  String.raw`\s*${SED_ADDRESS}\s*(?:s([^\\\s])(?:(?:\\.|(?!\1)[^\\])*\1){2}[\dgIpM]*\s*|[dDgGhHlnNpPqQxz=][^;\n{}]*|$)(?:[;\n]|$)`,
  'gsy',
);

function sed(args: string[]): Safety {
  if (has(args, /^-[nErsuz]*[iI]|^--in-place/)) return 'writes';
  if (has(args, /^-(?![nElrsuz]$|e|-expression|-line-length)/)) return 'unknown';
  const given = args.flatMap((word, at) =>
    /^(?:-e|--expression)$/.test(word) ? (args[at + 1] ?? '') : (/^(?:-e|--expression=)(.+)/s.exec(word)?.[1] ?? []),
  );
  const scripts = given.length > 0 ? given : operands(args).slice(0, 1);
  const understood = scripts.every((script) => script.length < 2000 && script.replace(SED_COMMAND, '') === '');
  const others = args.filter((word) => !scripts.includes(word)).join(' ');
  return understood && !has([...scripts, others], /(?:^|[^\\])[ewr]\s/) ? 'reads' : 'unknown';
}

function awk(args: string[]): Safety {
  const text = args.join(' ');
  const prints = /\bprintf?\b/.test(text) && /[>|]/.test(text);
  return prints || /^-[^Fv-]/.test(text) || /(?:system|close)\s*\(|getline\b/.test(text) ? 'unknown' : 'reads';
}

function find(args: string[]): Safety {
  const exec = args.findIndex((word) => /^-(?:exec|ok)(?:dir)?$/.test(word));
  if (exec >= 0 && WRITERS.test(args[exec + 1] ?? '')) return 'writes';
  // `-mtime -1` is enough to make it unsure.
  const negative = args.some(
    (word, at) => /^-(?:[acm](?:min|time)|size|perm|links)$/.test(word) && args[at + 1]?.[0] === '-',
  );
  return worst([unless(args, /^-(?:delete$|fls|fprint)/, /^--/), exec >= 0 || negative ? 'unknown' : 'reads']);
}

/** Readers that depend on their arguments, which must therefore hold no variable or glob. */
const CHECKED = new Map<string, (args: string[]) => Safety>([
  ['git', git],
  ['sed', sed],
  ['awk', awk],
  ['find', find],
  ['sort', (args) => unless(args, /^-o|^--output/, /^--(?:o|co|help|version$)|^-[^-]+o/)],
  ['tree', (args) => unless(args, /^-o/, /^--(?:o|help|version)|^-[^-]+o/)],
  [
    'uniq',
    (args) => (operands(args.filter((_, at) => !/^-[fsw]$/.test(args[at - 1] ?? ''))).length > 1 ? 'writes' : 'reads'),
  ],
  ['printf', (args) => unless(args, undefined, /^-[^-]*v/)],
  ['rg', (args) => unless(args, undefined, /^--(?:pre|hostname-bin|search-zip)(?:=|$)|^-[^-]*z/)],
]);

function safetyOfCommand({ words, assignments, redirects }: SimpleCommand): Safety {
  const writes = redirects.some(({ operator, target }) =>
    operator === '>&' ? !/^(?:\d+|-)$/.test(target.value) : /^&?>/.test(operator),
  );
  if (writes) return 'writes';
  const [name, ...args] = words.map(({ text }, at) => (at > 0 ? text.replace(/^(['"])(.*)\1$/s, '$2') : text));
  const floor: Safety = assignments.length > 0 && name !== undefined ? 'unknown' : 'reads';
  if (name === undefined || READERS.test(name)) return floor;
  if (WRITERS.test(name) || (name === 'tee' && operands(args)[0]) || (name === 'dd' && has(args, /^of=/)))
    return has(args, /^--(?:help|version)$/) ? 'unknown' : 'writes';
  const expands = words.some(
    ({ text, isGlob, expansions }) =>
      isGlob ||
      expansions.some(({ kind }) => kind !== 'escape') ||
      (/[[*?]/.test(text) && !/^(?:'[^']*'|"[^"]*")$/.test(text)),
  );
  return worst([floor, CHECKED.get(name)?.(args) ?? 'unknown', expands ? 'unknown' : 'reads']);
}

const hasComment = (line: string): boolean =>
  line.includes('#') && /(?:^|\s)#/.test(withoutDocuments(line).replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\./gs, 'x'));

/** It overlooks the rest of the line after a here-document's marker, so `cat <<E > file` only reads. */
const AFTER_MARKER = /((?<!<)<<-? ?(?:\w+|'\w+'|"\w+"))[ \t][^\n`$]*(?=\n)/g;

export const safetyOf = remembering((line: string): Safety => {
  const { commands, constructs, failed } = parseCommandLine(line.replace(AFTER_MARKER, '$1'));
  if (failed || commands.length === 0) return 'unknown';
  const names = commands.map(({ words }) =>
    words
      .slice(0, 2)
      .map(({ value }) => value)
      .join(' '),
  );
  // Another folder's git settings could start a program.
  const moves = names.findIndex((name) => /^(?:cd|pushd)(?: |$)/.test(name));
  const unsure =
    [...constructs].some((construct) => !PLAIN.includes(construct)) ||
    hasComment(line) ||
    (commands.length > 1 && commands.some(({ words, assignments }) => !words[0] && assignments[0])) ||
    (moves >= 0 && has(names.slice(moves), /^git (?:diff|status)$/));
  return worst([...commands.map(safetyOfCommand), unsure ? 'unknown' : 'reads']);
}, REMEMBERED_CHARACTERS);
