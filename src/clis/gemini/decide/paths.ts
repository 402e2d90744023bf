// What Gemini CLI's file tools refuse or prompt for by themselves.
import { basename, join } from 'node:path';
import { followLinks } from '../../../engine/places.ts';
import type { Place } from '../../../model/place.ts';
import { type IgnoreLine, ignoreLines, isIgnored } from '../../../text/ignore-file.ts';
import { within } from '../../../text/path.ts';
import { lastSet } from '../../common/settings-file.ts';
import type { GeminiConfig } from '../config.ts';
import { homeOf, listed, resolvePath } from '../files.ts';

const BLOCKED_NAME =
  /^(?:\.git|node_modules|gha-creds-.*\.json|\.env|\.env\.(?!(?:example|sample|template|dist)$).*)$/i;
const BUILD_FILES = `BUILD WORKSPACE .bazelrc .blazerc Makefile makefile GNUmakefile CMakeLists.txt package.json
  package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg pyproject.toml go.mod go.sum Cargo.toml
  Cargo.lock pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts`.split(/\s+/);

export const isBuildFile = (path: string): boolean =>
  BUILD_FILES.includes(basename(path)) ||
  /^(?:Docker|Container)file(?:\.|$)|.\.(?:bzl|bazel|bzlmod|mk|cmake)$/.test(basename(path));

/** Why no file tool may touch this real path. */
export function whyOutOfReach({ place, layers }: GeminiConfig, path: string): string | undefined {
  const extra = listed(layers, 'context', 'includeDirectories').map((folder) =>
    followLinks(resolvePath(place, folder), place.disk),
  );
  const rest = [place.cwd, ...extra].map((folder) => within(folder, path)).find((rest) => rest !== undefined);
  const blocked = rest?.split('/').find((name) => BLOCKED_NAME.test(name));
  if (blocked) return `its file tools never open ${blocked}`;
  const isOwn = ['tmp', 'GEMINI.md'].some((name) => within(join(homeOf(place), '.gemini', name), path) !== undefined);
  return rest === undefined && !isOwn ? 'it is outside the start folder and the extra folders' : undefined;
}

/** Gemini CLI trims each line at both ends. */
const linesIn = ({ disk }: Place, folder: string, name: string): IgnoreLine[] =>
  disk.stat(join(folder, name))?.kind === 'file'
    ? ignoreLines(String(disk.read(join(folder, name))).replace(/^\s+/gm, ''), folder)
    : [];

/** `read_file` refuses what git or `.geminiignore` ignores. */
export function isIgnoredFile({ place, layers }: GeminiConfig, path: string): boolean {
  const { cwd, checkout } = place;
  const names = within(cwd, path)?.split('/');
  if (!names) return false;
  const respects = (key: string): boolean => lastSet(layers, 'context', 'fileFiltering', key).value !== false;
  const byGit = (): IgnoreLine[] => [
    ...linesIn(place, cwd, '.git/info/exclude'),
    ...names.flatMap((_, depth) => linesIn(place, join(cwd, ...names.slice(0, depth)), '.gitignore')),
  ];
  return isIgnored(path, [
    ...(checkout && respects('respectGitIgnore') ? byGit() : []),
    ...(respects('respectGeminiIgnore') ? linesIn(place, cwd, '.geminiignore') : []),
  ]);
}
