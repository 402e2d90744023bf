import { NotAttempted } from '../../basics/errors.ts';
import type { RunMode } from '../../model/policy.ts';
import type { RunRequest } from '../cli.ts';

const optionsEnd = (args: string[]): number => (args.includes('--') ? args.indexOf('--') : args.length);

/** What the user's arguments give an option, as `--name value` or `--name=value`. */
export const valuesOf = (args: string[], ...names: string[]): string[] =>
  args.slice(0, optionsEnd(args)).flatMap((arg, index) => {
    const name = names.find((name) => arg === name || arg.startsWith(`${name}=`));
    return name === undefined ? [] : arg === name ? (args[index + 1] ?? '') : arg.slice(name.length + 1);
  });

export const hasOption = (args: string[], ...names: string[]): boolean => valuesOf(args, ...names).length > 0;

/** Ours go last, since a list option would swallow a prompt that followed it. */
export const withOptions = (args: string[], options: string[]): string[] =>
  args.toSpliced(optionsEnd(args), 0, ...options);

/** One option for each path. The CLI splits their values at commas, and trims them. */
export const listOption = (name: string, paths: string[]): string[] =>
  paths.flatMap((path) => {
    if (!path.includes(',') && path === path.trim()) return [name, path];
    throw new NotAttempted(`${name} cannot take ${path}: it has a comma or ends in a space.`, 'Rename that folder.');
  });

/** What a CLI's table holds for the mode of a run. */
export function inMode<T>(
  { policy, mode = policy.mode }: RunRequest,
  title: string,
  table: Partial<Record<RunMode, T>>,
): T | undefined {
  if (mode === undefined || mode in table) return mode && table[mode];
  throw new NotAttempted(`${title} has no mode like ${mode}.`, `Use one of: ${Object.keys(table).join(', ')}.`);
}
