import { resolve } from 'node:path';
import { within } from '../../text/path.ts';
import type { Project } from './project.ts';
import { HARMLESS_VARIABLE, LAUNCHERS, OWN_OPTIONS } from './tools.ts';

/** A command's words. For `pnpm --filter api test -u`, `bare` is `pnpm test -u` and `upTo(2)` all but the `-u`. */
export interface Words {
  words: string[];
  /** Less the options that are harmless before a subcommand. */
  bare: string[];
  /** As typed, through that many of `bare`. */
  upTo(count: number): string[];
}

const isInside = (path: string, { root }: Project): boolean => within(root, resolve(root, path)) !== undefined;

export function wordsOf(words: string[], project: Project): Words {
  const kept: number[] = [];
  let options: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const [name, attached] = word.split('=');
    const value = attached ?? words[at + 1] ?? '';
    // In another folder, git would run that folder's hooks.
    const isHere = (): boolean =>
      words[0] === 'git' ? resolve(project.root, value) === project.root : isInside(value, project);
    if (options.includes(`${name}=`) && isHere()) at += attached === undefined ? 1 : 0;
    else if (!options.includes(word)) kept.push(at);
    if (Object.hasOwn(OWN_OPTIONS, word)) options = OWN_OPTIONS[word]?.split(/\s+/) ?? [];
  }
  const upTo = (count: number): string[] => words.slice(0, (kept[count - 1] ?? 0) + 1);
  return { words, bare: kept.map((at) => words[at] ?? ''), upTo };
}

/** Whether the words before a command are only harmless variables and listed runners. */
export function isHarmlessLead(lead: string[], project: Project): boolean {
  const isHarmless = (word: string): boolean => {
    const [name = '', value] = word.split('=');
    if (value === undefined) return /^(?:--|\d+[sm]?)$/.test(word);
    const staysHere = name === 'UV_CACHE_DIR' || value.split(':').every((path) => isInside(path, project));
    return staysHere && HARMLESS_VARIABLE.test(name);
  };
  const runners = wordsOf(lead, project).bare.filter((word) => !isHarmless(word));
  let rest = `${runners.join(' ')} `;
  while (rest.trim()) {
    const launcher = LAUNCHERS.find((one) => rest.startsWith(`${one} `));
    if (!launcher) return false;
    rest = rest.slice(launcher.length + 1);
  }
  return true;
}

/** Less the variables and the `timeout 60` in front, which some CLIs look past. */
export function unwrapped(typed: string[]): string[] {
  const start = typed.findIndex((word) => !/^(?:\w+=.*|timeout|time|nice|\d+[sm]?)$/s.test(word));
  return start > 0 ? typed.slice(start) : typed;
}
