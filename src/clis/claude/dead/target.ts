import { join } from 'node:path';
import type { Place } from '../../../model/place.ts';
import type { LayerRule } from '../layers.ts';
import type { Flaw } from './command.ts';

/** Only for a regular expression of plain text and `.*`. One that starts with `.*` or `/` means the whole disk. */
export function pathOfRegex(regex: string): string[] | undefined {
  const text = regex.replace(/^\^|\$$/g, '');
  if (/[\\^$*+?()[\]{}|]/.test(text.replace(/\.\*|\\\./g, ''))) return undefined;
  const glob = text.replace(/\/\.\*$/, '/**').replace(/\.\*|\\(\.)/g, (_, dot) => dot ?? '*');
  if (glob === '*') return [glob];
  return [glob.startsWith('*') ? `//**/${glob.replace(/^\*\//, '')}` : glob.replace(/^\/(?!\/)/, '//')];
}

const PERSONAL_ROOT = /^\/(?:home|Users)\/[^/]+\//;
/** A repository may have an `etc` of its own, so only an ask or deny is taken to mean the system's. */
const SYSTEM_ROOT = /^\/(?:etc|usr|var|root|opt|sbin|boot|proc|sys|System|Library)(?:\/|$)/;

function meansAbsolute(path: string, { list, layer }: LayerRule, { cwd, root = cwd, home, disk }: Place): boolean {
  const inside = [root, home].some((folder) => folder.length > 1 && path.startsWith(`${folder}/`));
  if (!inside && !PERSONAL_ROOT.test(path) && !(list !== 'allow' && SYSTEM_ROOT.test(path))) return false;
  // Nothing in the repository goes by that name.
  const [, top = ''] = path.split('/', 2);
  return !disk.list(join(layer.anchor, inside ? path.slice(0, home.length) : top)).length;
}

export function pathFlaw(path: string, rule: LayerRule, place: Place): Flaw | undefined {
  if (path.startsWith('!')) return undefined;
  if (/^\^|^\.\*(?:\\\.|\/.*\.\*$)|\\\.\w+\$$/.test(path)) {
    return { why: 'it is a regular expression, and paths take gitignore patterns', specifiers: pathOfRegex(path) };
  }
  const [, before, choice, after] = /^([^{]*)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(path) ?? [];
  if (choice) {
    return { why: 'paths take no {a,b} choice', specifiers: choice.split(',').map((each) => before + each + after) };
  }
  if (/(?:^|\/)\.\.(?:\/|$)/.test(path)) return { why: 'a path cannot go up with "..", only start at // or ~/' };
  const inHome = /^\$(?:HOME|\{HOME\})(\/.*)$/s.exec(path)?.[1];
  if (inHome) return { why: 'variables are not expanded in a path', specifiers: [`~${inHome}`] };
  if (/^(?:~|\.\/?)$/.test(path)) {
    return { why: 'it names no file', specifiers: [path === '~' ? '~/**' : '**'] };
  }
  if (path.startsWith('/') && meansAbsolute(path, rule, place)) {
    const start = rule.layer.scope === 'user' ? "the settings file's folder" : 'the project folder';
    return { why: `one slash starts at ${start}, and an absolute path needs two`, specifiers: [`/${path}`] };
  }
  return undefined;
}

/** A URL with a path or a port has no clear spelling, as a rule would take in its whole host. */
export function domainOf(text: string): string[] | undefined {
  const host = /^(?:https?:\/\/)?([\w*.-]+)(?:\/\*{0,2})?$/.exec(text.trim())?.[1];
  return host === undefined ? undefined : [`domain:${host.replace(/^\./, '*.')}`];
}

export function domainFlaw(specifier: string): Flaw | undefined {
  const host = specifier.slice('domain:'.length);
  if (!/^\.|^$|[\s/]|^[^[]*:/.test(host)) return undefined;
  return { why: '"domain:" takes a host name alone, or *.name', specifiers: domainOf(host) };
}
