import type { Word } from '../../../../engine/shell/word.ts';

interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: string;
  /** How many operands come before the command. */
  operands?: number;
  /** It takes `NAME=value` words before the command. */
  assigns?: boolean;
  /** With one of these options it runs no command. */
  idle?: string;
}

/** The wrappers that Claude Code's asks and denies look past. It misses others, such as `uv run`. */
const WRAPPERS: Record<string, Wrapper> = {
  timeout: { valued: '-s -k --signal --kill-after', operands: 1 },
  time: { valued: '-f -o --format --output' },
  nice: { valued: '-n --adjustment' },
  nohup: {},
  stdbuf: { valued: '-i -o -e --input --output --error' },
  command: { idle: '-v -V' },
  builtin: {},
  noglob: {},
  exec: { valued: '-a' },
  env: { valued: '-u -C --unset --chdir', assigns: true },
  sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir', assigns: true },
  doas: { valued: '-u -C' },
  pkexec: { valued: '--user' },
  setsid: {},
  flock: { valued: '-w -E --timeout', operands: 1 },
  taskset: { operands: 1 },
  chrt: { operands: 1 },
  strace: { valued: '-e -o -p -s' },
  ltrace: { valued: '-e -o -p -s' },
  unshare: {},
  nsenter: { valued: '-t --target' },
  ionice: { valued: '-c -n --class --classdata' },
  watch: { valued: '-n --interval' },
  xargs: { valued: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs' },
};

export interface Peeled {
  /** The wrapper's name, without its folder. */
  wrapper: string;
  /** Its own options, operands and assignments. */
  own: Word[];
  /** The command that it runs. Never empty. */
  words: Word[];
}

export const programName = (word: string): string => word.slice(word.lastIndexOf('/') + 1);

export const isWrapper = (name = ''): boolean => Object.hasOwn(WRAPPERS, name);

/** Takes one wrapper, such as `timeout 5`, off the front. Undefined if there is none, or no command after it. */
export function peelWrapper(words: Word[]): Peeled | undefined {
  const wrapper = programName(words[0]?.value ?? '');
  if (!isWrapper(wrapper)) return undefined;
  const { valued = '', operands = 0, assigns, idle = '' } = WRAPPERS[wrapper] ?? {};
  const at = (index: number): string => words[index]?.value ?? '';
  let next = 1;
  while (at(next).startsWith('-')) {
    const option = at(next++);
    if (option === '--') break;
    if (idle.split(' ').includes(option)) return undefined;
    if (valued.split(' ').includes(option)) next++;
  }
  next += operands;
  while (assigns && /^\w+=/.test(at(next))) next++;
  return next < words.length ? { wrapper, own: words.slice(1, next), words: words.slice(next) } : undefined;
}

/** Bounds the work on a line that is nothing but wrappers. */
const MAX_WRAPPERS = 64;

/** Each wrapper in turn, outermost first, for as long as `accept` agrees. The last one's `words` is the real command. */
export function peelWrappers(words: Word[], accept: (peeled: Peeled) => boolean = () => true): Peeled[] {
  const layers: Peeled[] = [];
  for (let peeled = peelWrapper(words); peeled && layers.length < MAX_WRAPPERS && accept(peeled); ) {
    layers.push(peeled);
    peeled = peelWrapper(peeled.words);
  }
  return layers;
}
