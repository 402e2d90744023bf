import { namedSecrets } from './secrets/named.ts';
import { optionSecrets } from './secrets/options.ts';
import { shapedSecrets } from './secrets/shaped.ts';
import type { Secret } from './secrets/value.ts';

export { holdsCertainSecret } from './secrets/shaped.ts';

const MASK = '[secret]';

const secretsInLine = (text: string): Secret[] => shapedSecrets(text).concat(optionSecrets(text), namedSecrets(text));

const WORD_LIST = 'prefix_rule(pattern=[';

/** Codex's `["mysql", "-pX"]` is read as the command that it stands for too. Spaces keep each word in its place. */
function secretsIn(text: string): Secret[] {
  if (!text.includes(WORD_LIST)) return secretsInLine(text);
  const line = text
    .replaceAll(WORD_LIST, ';'.padEnd(WORD_LIST.length))
    .replace(/(?<= )\[?"|"\]*,/g, (between) => ' '.repeat(between.length));
  return secretsInLine(text).concat(secretsInLine(line));
}

/** Precise, as a finding fails doctor or refuses a policy. Masking also hides what is only perhaps a secret. */
export const holdsSecret = (text: string): boolean => secretsIn(text).some(({ sure }) => sure);

function mask(text: string, spans: readonly Pick<Secret, 'start' | 'end'>[]): string {
  if (spans.length === 0) return text;
  let masked = '';
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

/** Puts `[secret]` in place of each credential, in a rule, a sentence, JSON text or shell-quoted text. */
export const maskSecrets = (text: string): string => mask(text, secretsIn(text));

/** Masks a program's arguments, where one may give the next away, as in `--api-key KEY`. */
export function maskArguments(args: readonly string[]): string[] {
  // A value in an argument of its own needs no quotes, so nothing in it may end it: `--password`, `a b;c`.
  const plain = args.map((arg) => arg.replace(/[\s"'`\\&;|<>()$]/g, '#'));
  const found = [args, plain].map((words) => secretsIn(words.join(' ')));
  let next = 0;
  return args.map((arg) => {
    const offset = next;
    next += arg.length + 1;
    const isOneValue = !/\s/.test(arg) || arg.startsWith('--');
    const spans = found.flatMap((findings, pass) =>
      findings
        .map(({ start, end }) => ({ start: start - offset, end: Math.min(end - offset, arg.length) }))
        .filter(({ start }) => start >= 0 && start < arg.length && (pass === 0 || start === 0 || isOneValue)),
    );
    return mask(arg, spans);
  });
}

/** Fields that hold our own words, which a password such as `allow` must not blank. */
const OUR_FIELDS = ['verdict', 'effect', 'cli', 'scope', 'tool', 'mode', 'file'];

/**
 * Finds the secrets in a whole line, and masks them in every string of `shown`, which may hold just a fragment:
 * `echo hunter2` gives nothing away once it is split from `| docker login --password-stdin`.
 */
export function maskSecretsOf<T>(line: string, shown: T): T {
  const values = secretsIn(line).map(({ start, end }) => line.slice(start, end));
  if (values.length === 0) return shown;
  // A fragment may have lost its backslashes, or have gained some as a rule.
  const spellings = [
    ...new Set(values.flatMap((value) => [value, value.replaceAll('\\', ''), value.replace(/[\\()*]/g, '\\$&')])),
  ];
  const spansIn = (text: string): Pick<Secret, 'start' | 'end'>[] =>
    spellings.flatMap((value) => {
      const spans = [];
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
        spans.push({ start: at, end: at + value.length });
      }
      return spans;
    });
  return JSON.parse(JSON.stringify(shown), (key, value) =>
    typeof value === 'string' && !OUR_FIELDS.includes(key) ? mask(value, spansIn(value)) : value,
  );
}
