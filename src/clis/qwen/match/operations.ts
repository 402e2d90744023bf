import { basename, join } from 'node:path';
import { hostOf } from '../../../engine/rules/matches.ts';
import { absolute } from '../../../text/path.ts';
import { segmentsOf, unwrapped, withoutDocuments, wordsOf } from './line.ts';
import { type FileTool, OUTPUTS, PROGRAMS, WRAPPERS } from './programs.ts';

/** What a shell line does that Qwen Code judges as a use of another tool. */
export interface Operation {
  tool: FileTool | 'web_fetch';
  /** An absolute path, or a host. */
  target: string;
  /** A relative path after a `cd` that it cannot follow. */
  afterUnknownCd?: boolean;
}

const isPath = (word: string): boolean => word !== '' && !/^[$-]|^\d+$|[{}]|:\/\//.test(word);
const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);
const hasLetter = (word: string, letter: string): boolean => /^-[^-]/.test(word) && word.includes(letter);
const uses = (tool: FileTool, words: (string | undefined)[]): Operation[] =>
  words.flatMap((target) => (target && isPath(target) ? { tool, target } : []));

function optionValue(args: string[], [letter = '', long = '']: string[]): string | undefined {
  const at = args.findIndex((word) => hasLetter(word, letter) || word.split('=')[0] === `--${long}`);
  const joined = new RegExp(`^(?:-${letter}=?|--${long}=)(.+)`).exec(args[at] ?? '')?.[1];
  return at < 0 ? undefined : (joined ?? args[at + 1]);
}

function operandsOf(args: string[], letters: readonly string[], long: string[]): string[] {
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    const letter = letters.find((it) => hasLetter(word, it));
    if (!word.startsWith('-')) operands.push(word);
    else if (letter ? word.length === 2 || word[1] !== letter : word.length > 2 && long.includes(word.slice(2))) at++;
  }
  return operands;
}

function ofFind(args: string[], depth: number): Operation[] {
  const end = args.findIndex((word) => /^[-!]/.test(word));
  const starts = args.slice(0, end < 0 ? undefined : end).filter(isPath);
  const exec = args.findIndex((word) => /^-(?:exec|ok)(?:dir)?$/.test(word));
  const inner = exec < 0 ? [] : args.slice(exec + 1).map((word) => word.replaceAll('{}', '__found__'));
  const last = inner.findIndex((word) => word === ';' || word === '+');
  return [
    ...uses('list_directory', starts.length > 0 ? starts : ['.']),
    ...ofProgram(inner.slice(0, last < 0 ? undefined : last), depth + 1),
  ];
}

/** Paths stay as typed. */
function ofProgram([name = '', ...args]: string[], depth = 0): Operation[] {
  if (depth > 16) return [];
  if (isAssignment(name)) return ofProgram(args.slice(args.findIndex((word) => !isAssignment(word))), depth + 1);
  if (WRAPPERS.test(name)) {
    const takesValue = (word = ''): boolean =>
      (name === 'sudo' && /^-[ugCDp]$|^--user$/.test(word)) || (name === 'timeout' && /^-[sk]$/.test(word));
    const at = args.findIndex(
      (word, index) => !word.startsWith('-') && !isAssignment(word) && !takesValue(args[index - 1]),
    );
    const inner = at < 0 ? [] : args.slice(name === 'timeout' && /^\d/.test(args[at] ?? '') ? at + 1 : at);
    return ofProgram(
      inner.flatMap((word) => word.split(' ')),
      depth + 1,
    );
  }
  if (name === 'find') return ofFind(args, depth);
  if (name === 'dd')
    return args.flatMap((word) =>
      /^[io]f=/.test(word) ? uses(word[0] === 'i' ? 'read_file' : 'write_file', [word.slice(3)]) : [],
    );
  const program = PROGRAMS.get(name);
  if (!program) return [];
  const { shape, access, letters, long } = program;
  const operands = operandsOf(args, letters, long);
  const paths = operands.filter(isPath);
  const output = OUTPUTS.get(name);
  const written = output ? uses('write_file', [optionValue(args, output)]) : [];
  if (shape === 'fetch') {
    const urls = operands.filter((word) => word.includes('://'));
    return [...written, ...urls.map((url): Operation => ({ tool: 'web_fetch', target: hostOf(url) }))];
  }
  if (shape === 'mode') return uses(access, operands.slice(1));
  if (shape === 'each') return [...written, ...uses(access, access === 'list_directory' && !paths[0] ? ['.'] : paths)];
  if (shape === 'script') {
    const edits = name === 'sed' || name === 'perl';
    const given = args.some((word) => /^-[ef]/.test(word) || (edits && hasLetter(word, 'e')));
    const inPlace = edits && args.some((word) => hasLetter(word, 'i') || word.startsWith('--in-place'));
    const recursive = !edits && args.some((word) => /^(?:-[rR]|--recursive)$/.test(word));
    return uses(inPlace ? 'edit' : recursive ? 'list_directory' : access, paths.slice(given ? 0 : 1));
  }
  const folder = name === 'rsync' ? undefined : optionValue(args, ['t', 'target-directory']);
  if (folder && isPath(folder))
    return [
      ...uses(access, paths),
      ...uses(
        'write_file',
        paths.map((path) => join(folder, basename(path))),
      ),
    ];
  if (paths.length < 2) return name === 'cp' || name === 'rsync' ? uses(access, paths) : [];
  return [...uses(access, paths.slice(0, -1)), ...uses('write_file', paths.slice(-1))];
}

function withoutRedirects(words: string[]): { rest: string[]; redirects: Operation[] } {
  const [rest, redirects]: [string[], Operation[]] = [[], []];
  for (let at = 0; at < words.length; at++) {
    const [, operator, joined] = /^(<<-?|[12&]?>>?|<)(.*)$/s.exec(words[at] ?? '') ?? [];
    if (!operator) rest.push(words[at] ?? '');
    else {
      const target = joined || words[++at];
      const discarded = target === '/dev/null' && (joined || /^[2&]/.test(operator));
      if (!discarded && !operator.startsWith('<<'))
        redirects.push(...uses(operator === '<' ? 'read_file' : 'write_file', [target]));
    }
  }
  return { rest, redirects };
}

export function operationsOf(line: string, start: string, home: string, lost = false, depth = 0): Operation[] {
  let [cwd, afterUnknownCd] = [start, lost];
  return segmentsOf(withoutDocuments(line)).flatMap(({ text, end }): Operation[] => {
    const { rest, redirects } = withoutRedirects(wordsOf(text));
    if (/^(?:cd|pushd|popd)$/.test(rest[0] ?? '')) {
      const target = rest.slice(1).find((word) => !/^-./.test(word)) ?? (rest[0] === 'cd' ? '~' : '-');
      if (end === '&') return [];
      if (target === '-' || /[$`]/.test(target)) afterUnknownCd = true;
      else [cwd, afterUnknownCd] = [absolute(target, cwd, home), afterUnknownCd && !target.startsWith('/')];
      return [];
    }
    const inner = depth < 4 ? unwrapped(text) : undefined;
    if (inner) return operationsOf(inner, cwd, home, afterUnknownCd, depth + 1);
    return [...ofProgram(rest), ...redirects].map(({ tool, target }) =>
      tool === 'web_fetch'
        ? { tool, target }
        : { tool, target: absolute(target, cwd, home), afterUnknownCd: afterUnknownCd && !target.startsWith('/') },
    );
  });
}
