import { readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Tree } from '../analysis/diff/revision.ts';
import { NotAttempted, Refusal } from '../basics/errors.ts';
import { readBytes, stat } from './disk.ts';
import { findRepository, git } from './git.ts';
import { type Blobs, blobsOf } from './tree-blobs.ts';
import { type Listing, listingOf } from './tree-listing.ts';

const KINDS: Record<string, ReturnType<Tree['kindOf']>> = { 120000: 'link', 160000: 'submodule' };
const LIKELY_READ = /(?:\.(?:jsonc?|toml|rules|setup-cli\.yaml)|ignore|\/SKILL\.md|\/(?:agents?|commands?)\/.*\.md)$/;

/** From `100644 blob 3b18e5`, or the index's `H 100644 3b18e5 0`. */
function entryOf(about: string): { kind: ReturnType<Tree['kindOf']>; id: string } {
  const [, mode = '', id = ''] = /(\d{6}) (?:[a-z]+ )?([\da-f]{40,})/.exec(about) ?? [];
  return { kind: KINDS[mode] ?? 'file', id };
}

function storedTree(listing: Listing, blobs: Blobs): Omit<Tree, 'projectFiles'> {
  return {
    namesIn: listing.namesIn,
    kindOf(path) {
      const about = listing.about(path);
      return about ? entryOf(about).kind : listing.isFolder(path) ? 'folder' : undefined;
    },
    read(path) {
      const { kind, id } = entryOf(listing.about(path) ?? '');
      return kind === 'submodule' ? Buffer.from(id) : blobs.read(id, path);
    },
  };
}

/** What `git add -A` would commit. What a sparse checkout leaves out, and a submodule, are as the index has them. */
function workTree(top: string, index: Listing, others: Listing, blobs: Blobs, names: string[]): Tree {
  const stored = storedTree(index, blobs);
  const onDisk = (path: string): string | undefined => stat(join(top, path))?.kind;
  const isStored = (path: string): boolean =>
    stored.kindOf(path) === 'submodule' || (index.about(path)?.startsWith('S') === true && !onDisk(path));
  const kindOf: Tree['kindOf'] = (path) => {
    if (isStored(path)) return stored.kindOf(path);
    const isListed = [index, others].some((listing) => listing.about(path) !== undefined);
    const kind = isListed ? onDisk(path) : undefined;
    if (kind === 'file' || kind === 'link') return kind;
    return index.isFolder(path) || others.isFolder(path) ? 'folder' : undefined;
  };
  return {
    kindOf,
    read(path) {
      if (isStored(path)) return stored.read(path);
      const file = join(top, path);
      return onDisk(path) === 'link' ? readlinkSync(file, 'buffer') : (readBytes(file) ?? Buffer.alloc(0));
    },
    namesIn: (folder) =>
      [...new Set([...index.namesIn(folder), ...others.namesIn(folder)])].filter(
        (name) => name && kindOf(folder ? `${folder}/${name}` : name),
      ),
    projectFiles: [...new Set([...index.withName(names), ...others.withName(names)])],
  };
}

const RANGE = /^([^:]*?)(\.{2,3})(.*)$/s;
const FETCH_MORE = 'In a shallow clone, fetch more history; with actions/checkout, set `fetch-depth: 0`.';

function listCommit(cwd: string, revision: string, mayBeUnborn: boolean): Listing {
  const { stdout, stderr, exitCode } = git(cwd, ['ls-tree', '-r', '-z', '--full-tree', revision]);
  if (exitCode === 0) return listingOf(stdout, true);
  if (git(cwd, ['rev-parse', '--verify', revision]).exitCode === 0)
    throw new NotAttempted(`git cannot list "${revision}": ${stderr.trim()}`, `Name a commit. ${FETCH_MORE}`);
  if (mayBeUnborn) return listingOf('', true);
  throw new NotAttempted(`git knows no revision "${revision}".`, `Name a branch, a tag or a commit. ${FETCH_MORE}`);
}

function listFiles(cwd: string, options: string[], tabbed: boolean): Listing {
  const { stdout, stderr, exitCode } = git(cwd, ['ls-files', '-z', '--full-name', ...options, '--', ':/']);
  if (exitCode === 0) return listingOf(stdout, tabbed);
  throw new Refusal(`git cannot list the work tree: ${stderr.trim()}`, 'Run `git status`.');
}

/** `A B`, `A..B`, or `A...B`, which starts where the two parted. No second revision means the work tree. */
function endsOf(cwd: string, [first, second]: string[]): [string | undefined, string | undefined] {
  const [, left, dots, right] = RANGE.exec(first ?? '') ?? [];
  const odd =
    [first, second, right].find((text) => text?.startsWith('-')) ?? [first, second].find((text) => text === '');
  if (odd !== undefined) throw new NotAttempted(`"${odd}" is not a revision.`, 'Name a branch, a tag or a commit.');
  if (!dots) return [first, second];
  if (second) throw new NotAttempted(`"${first}" names both revisions already.`, `Leave "${second}" out.`);
  const [base, head] = [left || 'HEAD', right || 'HEAD'];
  if (dots === '..') return [base, head];
  const { stdout, stderr, exitCode } = git(cwd, ['merge-base', base, head]);
  if (exitCode === 0) return [stdout.trim(), head];
  const cause = exitCode === 1 ? `${base} and ${head} have no commit in common.` : `git says: ${stderr.trim()}`;
  throw new NotAttempted(cause, FETCH_MORE);
}

function checkoutOf(cwd: string): string {
  const location = findRepository(cwd);
  if ('problem' in location) throw location.problem;
  return location.checkout;
}

function listingsOf(cwd: string, revisions: string[]): [base: Listing, head: Listing, untracked?: Listing] {
  try {
    const [base, head] = endsOf(cwd, revisions);
    const before = listCommit(cwd, base ?? 'HEAD', !base);
    if (head) return [before, listCommit(cwd, head, false)];
    return [before, listFiles(cwd, ['-s', '-t'], true), listFiles(cwd, ['-o', '--exclude-standard'], false)];
  } catch (error) {
    // Outside a repository, that is the cause to name.
    checkoutOf(cwd);
    throw error;
  }
}

/** The two trees that `diff` compares. `names` are those of the CLIs' project files and folders. */
export function readTrees(revisions: string[], names: string[]): [Tree, Tree] {
  const cwd = process.cwd();
  // Two commits need no work tree, so a server's hook can compare them in a bare repository.
  const namesBoth = revisions.length > 1 || RANGE.test(revisions[0] ?? '');
  const checkout = namesBoth ? undefined : checkoutOf(cwd);
  const [before, after, others] = listingsOf(cwd, revisions);
  const blobs = blobsOf(cwd);
  const committed = (others ? [before] : [before, after]).map((listing) => ({
    listing,
    files: listing.withName(names),
  }));
  blobs.load(
    committed.flatMap(({ listing, files }) =>
      files.filter((path) => LIKELY_READ.test(path)).map((path) => entryOf(listing.about(path) ?? '').id),
    ),
  );
  const trees = committed.map(({ listing, files }): Tree => ({ ...storedTree(listing, blobs), projectFiles: files }));
  if (others && checkout) trees.push(workTree(checkout, after, others, blobs, names));
  return trees as [Tree, Tree];
}
