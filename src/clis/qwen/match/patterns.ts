import { join } from 'node:path';
import type { Place } from '../../../model/place.ts';

const MOST_FORMS = 64;

/** The plain wildcards that a command pattern stands for. With no `*` it is a prefix, and ` *` may match nothing. */
export function commandForms(specifier: string): string[] {
  if (!specifier.includes('*')) return [specifier, `${specifier} *`];
  const [first = '', ...rest] = specifier.split(' *');
  return rest.reduce(
    (forms, text) =>
      forms.flatMap((form) => (forms.length < MOST_FORMS ? [`${form} *${text}`, form + text] : `${form} *${text}`)),
    [first],
  );
}

/** A glob with each `{a,b}` and `@(a|b)` spelled out. */
export function alternativesOf(glob: string): string[] {
  let forms = [glob];
  for (let round = 0; round < 8 && forms.length < MOST_FORMS; round++) {
    forms = forms.flatMap((form) => {
      const found = /(?<!\\)\{([^{}]*)\}|(?<![\\!?*+])@?\(([^()]*)\)/.exec(form);
      const choices = found?.[1]?.split(',') ?? found?.[2]?.split('|') ?? [];
      if (!found || (found[1] !== undefined && choices.length < 2)) return form;
      return choices.map((choice) => form.slice(0, found.index) + choice + form.slice(found.index + found[0].length));
    });
  }
  return forms;
}

/** `//x` is absolute, and `/x` starts at the start folder, as `x` does. */
export function resolvedGlob(specifier: string, { cwd, home }: Pick<Place, 'cwd' | 'home'>): string {
  if (specifier.startsWith('//')) return specifier.slice(1);
  const path = specifier.startsWith('~/') ? join(home, specifier.slice(2)) : join(cwd, specifier);
  return path.replaceAll('\\', '/');
}

export const hostOf = (specifier: string): string =>
  specifier
    .replace(/^domain:/, '')
    .trim()
    .toLowerCase();

const sanitized = (name: string): string => name.replace(/[^\w-]/g, '_');

/** `name` is `mcp__server__tool`, as the server spells it. Qwen Code compares odd characters as `_`. */
export function matchesMcp(pattern: string, name: string): boolean {
  if (pattern.endsWith('*')) return sanitized(name).startsWith(sanitized(pattern.slice(0, -1)));
  const [parts, server] = [pattern.split('__'), sanitized(name).split('__')[1]];
  // It saves an odd name with a hash after it.
  if (
    name !== sanitized(name) &&
    pattern.replace(/_[\da-z]{7}$/, '') === sanitized(name) &&
    pattern !== sanitized(name)
  )
    return true;
  return pattern === name || (parts.length === 2 && parts[0] === 'mcp' && sanitized(parts[1] ?? '') === server);
}
