import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { oncePer } from '../../../../basics/collections.ts';
import { remembering } from '../../../../basics/remembering.ts';
import type { Redirect, SimpleCommand } from '../../../../engine/shell/parse.ts';
import { type Word, withExpansions } from '../../../../engine/shell/word.ts';
import { expandHome, type MatchContext } from '../context.ts';
import { byRule, type Ruling, strongest } from '../decision.ts';
import {
  acceptsEdits,
  BLOCKED,
  escapingLink,
  formsOf,
  grantFor,
  inWorkingFolder,
  isUnder,
  OUTSIDE,
  type PathTool,
  pathRules,
} from '../files.ts';
import { protection } from '../protected.ts';
import type { Folders } from './folders.ts';
import { GLOB, operandsOf } from './operands.ts';
import { innerCommand } from './spellings.ts';

/** Stands for text that is known only when the command runs. */
const UNKNOWN = '\u2026';

const checked = (reason: string, grant?: string): Ruling => ({ kind: 'checked', reason, grant });

const pathOf = (word: Word, home: string): string =>
  withExpansions(word.value, word, ({ name }) => (name === 'HOME' ? home : UNKNOWN));

interface PathContext extends Pick<Folders, 'folder' | 'maybe' | 'spelledOut'> {
  context: MatchContext;
}

const resolverAt = oncePer(({ home }: MatchContext['place']) =>
  remembering((folder: string) => remembering((path: string) => resolve(folder, expandHome(path, home)))),
);

const locate = (path: string, folder: string, { context }: PathContext): string[] =>
  formsOf(resolverAt(context.place)(folder)(path), context);

function denial(access: PathTool, path: string, scene: PathContext): Ruling | undefined {
  const forms = locate(path, scene.folder, scene);
  for (const folder of scene.maybe) forms.push(...locate(path, folder, scene));
  return byRule(pathRules('deny', access, forms, scene.context), path);
}

/** A path such as `$DIR/a`, `~bob` or `a/../b`, which Claude Code does not try to resolve. */
function doubtfulPath(path: string): Ruling | undefined {
  if (/[$`]|^~[^/]/.test(path)) return checked(`Claude Code cannot tell where ${path} is`);
  const names = path.split('/').filter((name) => name !== '.' && name !== '');
  const climbs =
    names.lastIndexOf('..') > names.findIndex((name) => name !== '..') && names.some((name) => name !== '..');
  return climbs ? checked(`${path} has .. after a folder that could be a link`) : undefined;
}

function checkRead(typed: string, scene: PathContext): Ruling | undefined {
  const { context } = scene;
  // Of a glob, only the folder that it starts in is checked.
  const path = GLOB.test(typed) ? dirname(`${typed.slice(0, typed.search(GLOB))}x`) : typed;
  const stop = denial('Read', path, scene) ?? doubtfulPath(typed);
  if (stop) return stop;
  const isLost = scene.maybe.length > 0 && !isAbsolute(path) && !(scene.spelledOut && !path.includes('..'));
  if (isLost && context.guardsReads) {
    return checked('after a cd, Claude Code cannot check what it reads against your Read denies');
  }
  const forms = locate(path, scene.folder, scene);
  if (inWorkingFolder(forms, context)) return undefined;
  if (context.blocksReads) return { kind: 'protected', reason: BLOCKED };
  if (pathRules('allow', 'Read', forms.slice(-1), context).length > 0) return undefined;
  return checked(`${typed} is ${OUTSIDE}`, grantFor('Read', forms, context));
}

/** A redirect needs leave to edit its file. A file command needs that only outside the working folders. */
function checkWrite(path: string, scene: PathContext, isRedirect = false): Ruling | undefined {
  const { context } = scene;
  if (GLOB.test(path) || path.includes(UNKNOWN)) return checked(`Claude Code cannot tell which files ${path} names`);
  const stop = denial('Edit', path, scene);
  if (stop) return stop;
  if (scene.maybe.length > 0) return checked('after a cd, Claude Code cannot tell which files it changes');
  const forms = locate(path, scene.folder, scene);
  const doubt = escapingLink(forms, context) ?? protection(forms) ?? doubtfulPath(path);
  if (doubt) return doubt;
  if (basename(path) === 'HEAD') return checked('a file named HEAD can make git take its folder for a repository');
  if (isRedirect && path.startsWith('~')) return checked(`Claude Code cannot tell where ${path} is`);
  const inside = inWorkingFolder(forms, context);
  if (inside && (!isRedirect || acceptsEdits(context))) return undefined;
  if (pathRules('allow', 'Edit', forms.slice(-1), context).length > 0) return undefined;
  const reason = inside ? `the redirect writes ${path}, and no rule allows that edit` : `${path} is ${OUTSIDE}`;
  return checked(reason, grantFor('Edit', forms, context));
}

function checkRedirect({ operator, target }: Redirect, scene: PathContext): Ruling | undefined {
  const path = pathOf(target, scene.context.place.home);
  if (operator.startsWith('<<') || path === '/dev/null' || (operator.endsWith('&') && /^\d+$/.test(path)))
    return undefined;
  if (operator !== '<') return checkWrite(path, scene, true);
  const unsure = scene.maybe.length > 0 || target.isGlob;
  return strongest([
    checkRead(path, scene),
    unsure ? checked(`Claude Code cannot tell which file ${path} is`) : undefined,
  ]);
}

/** What the files that a command names mean for it. Undefined if they are no obstacle. */
export function checkPaths(command: SimpleCommand, where: Folders, context: MatchContext): Ruling | undefined {
  const scene = { folder: where.folder, maybe: where.maybe, spelledOut: where.spelledOut, context };
  const values = innerCommand(command.words).map((word) => pathOf(word, context.place.home));
  const { reads, writes, landings = [], doubt } = operandsOf(values);
  if (reads.length + writes.length + command.redirects.length === 0 && !doubt) return undefined;
  // Leave to change a file covers reading it, short of a deny.
  const written = new Set(writes.filter((path) => !GLOB.test(path)));
  const guarded = (path: string): Ruling | undefined =>
    doubt || where.maybe.length > 0 ? undefined : protection(locate(path, scene.folder, scene));
  return strongest([
    ...command.redirects.map((redirect) => checkRedirect(redirect, scene)),
    doubt ? checked(doubt) : undefined,
    ...reads.map((path) =>
      written.has(path)
        ? denial('Read', path, scene)
        : checkRead(path, values[0] === 'cd' ? { folder: context.place.cwd, maybe: [], context } : scene),
    ),
    ...writes.map((path) => (doubt ? denial('Edit', path, scene) : checkWrite(path, scene))),
    ...landings.map((path) => denial('Edit', path, scene) ?? guarded(path)),
    // What cp reads must not be protected either. Behind a wrapper or a variable, it must not be denied to edits.
    ...(values[0] === 'cp' ? reads : []).map(
      (path) => (command.text.startsWith('cp') ? undefined : denial('Edit', path, scene)) ?? guarded(path),
    ),
  ]);
}

/** Removing the start folder, a folder above it, the home folder or one at the top of the disk. */
export function checkRemoval({ words }: SimpleCommand, where: Folders, { place }: MatchContext): Ruling | undefined {
  const inner = innerCommand(words);
  if (inner[0]?.value !== 'rm' && inner[0]?.value !== 'rmdir') return undefined;
  const values = inner.map((word) => word.value.replace(/^\$HOME\b/, '~'));
  const target = operandsOf(values).writes.find((typed) => {
    if (/^\$\{?\w+\}?\/\*?$/.test(typed)) return true;
    const path = resolve(where.folder, expandHome(typed.replace(/(^|\/)\*$/, '$1.'), place.home));
    return isUnder(place.cwd, path) || path === place.home || dirname(path) === dirname(dirname(path));
  });
  return target
    ? { kind: 'dangerous', reason: `removing ${target} is too dangerous for any rule to allow` }
    : undefined;
}
