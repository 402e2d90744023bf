import { groupBy } from '../basics/collections.ts';
import type { Rule } from '../model/rule.ts';

const CODE = 'runs any code';
const HOST = 'reaches any host';

const words = (text: string): string[] => text.split(' ');

/** Each with the options after which the next word is still code, or a script, of the caller's choice. */
const INTERPRETERS: [programs: string, options: RegExp][] = [
  ['sh bash zsh dash ksh fish csh tcsh source . eval', /^-[celiuxs]+$/],
  [
    'powershell pwsh cmd',
    /^[-/](?:c|k|command|file|encodedcommand|noprofile|noninteractive|executionpolicy)$|^bypass$/i,
  ],
  [
    'node nodejs tsx ts-node bun',
    /^-[epr]+$|^--(?:eval|print|require|import|loader|input-type|experimental|no-warnings|env-file)/,
  ],
  ['python py pypy ipython', /^-[cmuBIO3]+$/],
  ['ruby perl php lua luajit rscript r julia osascript groovy elixir tclsh expect', /^-(?:[pinwa]*[eE]|[rpi])$/],
  ['java', /^-(?:jar|cp)$/],
];

/** These start a package or an image of the caller's choice. */
const RUNNERS =
  'npx,pnpx,bunx,uvx,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx,yarn node,bun x,bun run,deno run,deno eval,' +
  'uv tool run,pipx run,go run,nix run,nix-shell,docker run,docker exec,podman run,podman exec,kubectl exec';

/** These start the command that follows them. */
const WRAPPERS =
  'env,sudo,doas,su,xargs,exec,command,builtin,timeout,nice,nohup,time,stdbuf,setsid,watch,parallel,strace,wsl,start,' +
  'uv run,poetry run,pipenv run,pdm run,hatch run,conda run,bundle exec,mise exec,direnv exec,cross-env,dotenv';

const DOWNLOADERS = 'curl wget http https xh aria2c nc ncat netcat socat telnet ssh scp sftp ftp rsync';

type Opener = { command: string[] } & (
  | { kind: 'interpreter'; options: RegExp }
  | { kind: 'runner' | 'wrapper' | 'downloader' }
);

let byProgram: Map<string, Opener[]> | undefined;

function openers(): Map<string, Opener[]> {
  if (byProgram) return byProgram;
  const all: Opener[] = [
    ...INTERPRETERS.flatMap(([programs, options]) =>
      words(programs).map((program): Opener => ({ command: [program], kind: 'interpreter', options })),
    ),
    ...RUNNERS.split(',').map((command): Opener => ({ command: words(command), kind: 'runner' })),
    ...WRAPPERS.split(',').map((command): Opener => ({ command: words(command), kind: 'wrapper' })),
    ...words(DOWNLOADERS).map((program): Opener => ({ command: [program], kind: 'downloader' })),
  ];
  byProgram = groupBy(all, ({ command }) => command[0] ?? '');
  return byProgram;
}

/** `/usr/bin/python3.12` and `Python.exe` are both `python`. */
const programOf = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/(?<=[a-z])[\d.]{0,8}(?:\.exe)?["']?$/, '');

/** With these the program only reports something. */
const REPORTS = /^(?:--version|--help|-[vV])$/;
const NAMES_A_HOST = /:\/\/[^/]|^["']?(?:\w+@)?(?:localhost|[\w-]+\.[\w.-]+)(?:[:/]|["']?$)/;
const MAX_WRAPPERS = 8;

function opens(opener: Opener, rest: string[], depth: number): string | undefined {
  if (opener.kind === 'downloader') {
    const fixed = rest.some((word, at) => NAMES_A_HOST.test(word) && !/^-[a-zA-Z]*o$/.test(rest[at - 1] ?? ''));
    // What follows the host of a remote shell is a command.
    const host = opener.command[0] === 'ssh' && rest.some((word) => !word.startsWith('-'));
    return fixed || host || /^--(?:version|help)$/.test(rest[0] ?? '') ? undefined : HOST;
  }
  if (opener.kind === 'interpreter') {
    const inline = rest.findIndex((word) => /^["']/.test(word));
    // A quote that the rule leaves open holds code that the caller finishes.
    const open =
      inline >= 0 &&
      rest
        .slice(inline)
        .join(' ')
        .split(rest[inline]?.[0] ?? '').length %
        2 ===
        0;
    const options = open ? rest.slice(0, inline) : rest;
    return options.every((word) => word === '-' || word.startsWith('<<') || opener.options.test(word))
      ? CODE
      : undefined;
  }
  if (REPORTS.test(rest[0] ?? '')) return undefined;
  const next = rest.findIndex((word) => !/^-|^\d[\d.]*[smhd]?$|^\w+=|^\{\}$/.test(word));
  return next < 0 ? CODE : openCommand(rest.slice(next), '', depth + 1);
}

/** For a command that starts with these whole words, then `partial`, then anything. */
function openCommand(typed: string[], partial: string, depth = 0): string | undefined {
  const start = typed.findIndex((word) => !/^\w+=/.test(word));
  if (start < 0) {
    if (/^(?:\w+=.*|(?:\/usr(?:\/local)?)?\/(?:bin\/)?)?$/.test(partial)) return CODE;
    const begun = partial.toLowerCase();
    const [program = programOf(partial)] = [...openers().keys()].filter((name) => name.startsWith(begun));
    return partial.endsWith('/') ? undefined : openCommand([program], '', depth);
  }
  if (depth > MAX_WRAPPERS) return undefined;
  const [program = '', ...rest] = typed.slice(start);
  for (const opener of openers().get(programOf(program)) ?? []) {
    const subcommand = opener.command.slice(1);
    if (!rest.slice(0, subcommand.length).every((word, at) => word === subcommand[at])) continue;
    const missing = subcommand[rest.length];
    if (missing !== undefined && !missing.startsWith(partial)) continue;
    // `https://*` and `-*` fix nothing, but `scripts/*` does.
    const begun = missing !== undefined || /^(?:-*|["']?https?:?\/*)$/.test(partial) ? [] : [partial];
    const reason = opens(opener, [...rest.slice(subcommand.length), ...begun], depth);
    if (reason) return reason;
  }
  return undefined;
}

/** Why an allow rule is as good as no prompt at all, in a few words. Undefined for any other rule. */
export function blanketReason({ effect, tool, pattern }: Rule): string | undefined {
  if (effect !== 'allow') return undefined;
  if (tool === 'fetch') return pattern === '' || pattern === '*' ? HOST : undefined;
  if (tool === 'edit' || tool === 'read') return pattern === '' ? 'covers any file on this machine' : undefined;
  if (tool !== 'shell') return undefined;
  if (pattern === '') return CODE;
  // In `CI=* make` the star is meant as a value.
  const command = pattern.trimStart().replace(/^(?:\w+=\S*\s+)+/, '');
  const star = command.indexOf('*');
  if (star < 0) return undefined;
  const typed = command.slice(0, star).split(/\s+/);
  const partial = typed.pop() ?? '';
  const reason = openCommand(typed, partial);
  // In `curl * https://a.test/*` the host comes later.
  return reason === HOST && /:\/\/[^*]|localhost/.test(command.slice(star)) ? undefined : reason;
}
