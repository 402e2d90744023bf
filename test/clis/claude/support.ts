import { symlinkSync } from 'node:fs';
import { openDisk } from '../../../src/host/disk.ts';

/** The real disk, with the managed settings in `../managed` in place of the system's folder. */
function diskOf(repo) {
  const moved = (path) => path.replace(/^.*claude-?code(?=[\\/]managed-settings)/i, () => repo.path('../managed'));
  const methods = Object.entries(openDisk());
  return Object.fromEntries(methods.map(([name, method]) => [name, (path, ...rest) => method(moved(path), ...rest)]));
}

/** The place that the program would read in a test repository, without starting git. */
export const placeIn = (repo, { cwd = '.', ...more } = {}) => ({
  cwd: repo.path(cwd),
  root: repo.root,
  checkout: repo.root,
  home: repo.home,
  env: {},
  platform: process.platform,
  uid: process.getuid?.(),
  disk: diskOf(repo),
  tracked: new Set(),
  ...more,
});

/** A junction needs no privilege on Windows. */
export const linkFolder = (repo, target, name) => symlinkSync(repo.path(target), repo.path(name), 'junction');

/** `edit a.txt` is a call of that tool, and anything else a command. */
export function callOf(text) {
  const [, tool, input] = /^(edit|write|read|fetch) (.*)/.exec(text) ?? [text, 'shell', text];
  return { tool, input };
}

/** Rules as `+allow`, `?ask` and `-deny`. */
export function permissionsOf(rules) {
  const marked = (mark) => rules.filter((rule) => rule[0] === mark).map((rule) => rule.slice(1));
  return { allow: marked('+'), ask: marked('?'), deny: marked('-') };
}
