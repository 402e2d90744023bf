import { join } from 'node:path';
import type { Place } from '../../../model/place.ts';
import type { ClaudeLayer, LayerRule } from '../layers.ts';
import { posixPath } from '../match/path-pattern.ts';
import type { Flaw } from './command.ts';

/** Only for a regular expression of plain text and `.*`. One that starts with `.*` or `/` means the whole disk. */
export function pathOfRegex(regex: string): string[] | undefined {
  const text = regex.replace(/^\^|\$$/g, '');
  if (/[\\^$*+?()[\]{}|]/.test(text.replace(/\.\*|\\\./g, ''))) return undefined;
  const glob = text.replace(/\/\.\*$/, '/**').replace(/\.\*|\\(\.)/g, (_, dot) => dot ?? '*');
  if (glob === '*') return [glob];
  return [glob.startsWith('*') ? `//**/${glob.replace(/^\*\//, '')}` : glob.replace(/^\/(?!\/)/, '//')];
}

/** A rule, and as much of its file as gives it a meaning. */
export type WrittenRule = Pick<LayerRule, 'text' | 'list'> & { layer: Pick<ClaudeLayer, 'scope' | 'anchor'> };
export type RulePlace = Pick<Place, 'cwd' | 'root' | 'home'> & Partial<Pick<Place, 'disk'>>;

const PERSONAL_ROOT = /^\/(?:home|Users)\/[^/]+\//;
/** A repository may have an `etc` of its own, so there only an ask or deny is taken to mean the system's. */
const SYSTEM_ROOT = /^\/(?:etc|usr|var|root|opt|sbin|boot|proc|sys|tmp|mnt|srv|System|Library|Volumes)(?:\/|$)/;
/** What Claude Code keeps, or may come to keep, beside the user's settings. */
const USER_FOLDER =
  /^\/(?:[*?[.]|(?:settings|CLAUDE|history|keybindings)\b|(?:agents|commands|hooks|memory|plans|plugins|projects|rules|skills|todos)(?:\/|$))/;

/** The spelling for a `/x` that cannot mean what it says: `x` in the folder that its file's rules start at. */
function slashMeant(
  path: string,
  { list, layer }: WrittenRule,
  { cwd, root = cwd, home, disk }: RulePlace,
): string | undefined {
  const inside = [root, home].some((folder) => folder.length > 1 && path.startsWith(`${folder}/`));
  const inUserFile = layer.scope === 'user';
  const isAbsolute = inside || PERSONAL_ROOT.test(path) || ((list !== 'allow' || inUserFile) && SYSTEM_ROOT.test(path));
  if (!isAbsolute && (!inUserFile || !disk || USER_FOLDER.test(path))) return undefined;
  const [, top = ''] = path.split('/', 2);
  const named = join(layer.anchor, inside ? path.slice(0, home.length) : top);
  if (isAbsolute ? disk?.list(named).length : disk?.stat(named)) return undefined;
  return isAbsolute || disk?.stat(`/${top}`) ? `/${path}` : `.${path}`;
}

export function pathFlaw(path: string, rule: WrittenRule, place: RulePlace): Flaw | undefined {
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
  if (/^[a-z]:[\\/]/i.test(path)) {
    return { why: 'a path takes no drive letter, and C:\\x is spelled //c/x', specifiers: [`/${posixPath(path)}`] };
  }
  const meant = /^\/[^/]/.test(path) ? slashMeant(path, rule, place) : undefined;
  if (!meant) return undefined;
  const start = rule.layer.scope === 'user' ? "the settings file's folder" : 'the project folder';
  return { why: `one slash starts at ${start}, and an absolute path needs two`, specifiers: [meant] };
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
