import { extname, join, posix } from 'node:path';
import { addTo } from '../../basics/collections.ts';
import { unlessRefused } from '../../basics/errors.ts';
import { remembering } from '../../basics/remembering.ts';
import type { Snapshot } from '../../model/place.ts';
import { shellQuote } from '../../text/quote.ts';
import { miseFileTask, TASK_FILES, type Task } from './task-files.ts';

const MOST_FOLDERS = 3000;
const MOST_TASKS = 5000;
const DEEPEST = 4;
const NOT_SOURCE = /^(?:\.|(?:node_modules|vendor|target|dist|deps|_build|venv|fixtures|testdata|third_party)$)/;
const MISE_FOLDERS = ['mise-tasks', '.mise-tasks', '.mise/tasks', 'mise/tasks', '.config/mise/tasks'];

export interface ProjectTask extends Task {
  /** From the root, which is empty. */
  folder: string;
  /** The one that defines it, from the root. */
  file: string;
}

/** What a repository's own files say of how it is built. Nothing is run to find out. */
export interface Project {
  root: string;
  home: string;
  /** By runner, the root's first. */
  tasks: Map<string, ProjectTask[]>;
  /** The files that could not be read, from the root. */
  unreadable: string[];
  /** Of a regular file, by its path from the root. */
  text(path: string): string | undefined;
  has(path: string): boolean;
  /** Whether one of these files at the root names the package of a command. */
  mentions(files: string[], command: string): boolean;
}

export function readProject({ root, home, disk }: Snapshot): Project {
  const kindOf = (path: string): string | undefined => unlessRefused(() => disk.stat(join(root, path)))?.kind;
  const text = (path: string): string | undefined => {
    const bytes = kindOf(path) === 'file' ? unlessRefused(() => disk.read(join(root, path))) : undefined;
    return bytes && new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  };
  const wordsIn = remembering((file: string) => new Set(text(file)?.match(/[\w-]+/g)));
  const mentions = (files: string[], command: string): boolean =>
    files.some((file) => wordsIn(file).has(command.replace(/^tsc$/, 'typescript').split(' ')[0] ?? ''));

  const has = (path: string): boolean => kindOf(path) !== undefined;
  const project: Project = { root, home, tasks: new Map(), unreadable: [], text, has, mentions };
  let room = MOST_TASKS;
  const add = (task: Task, folder: string, file: string): void => {
    if (room-- > 0) addTo(project.tasks, task.runner, { ...task, folder, file });
  };

  function walk(top: string, visit: (folder: string, name: string) => void): void {
    const folders = [{ folder: top, depth: 0 }];
    for (const { folder, depth } of folders) {
      for (const { name, kind } of disk.list(join(root, folder))) {
        if (kind === 'file' || kind === 'link') visit(folder, name);
        const isOpen = kind === 'folder' && depth < DEEPEST && folders.length < MOST_FOLDERS && !NOT_SOURCE.test(name);
        if (isOpen) folders.push({ folder: folder ? `${folder}/${name}` : name, depth: depth + 1 });
      }
    }
  }

  walk('', (folder, name) => {
    const reader = TASK_FILES.get(name.toLowerCase()) ?? TASK_FILES.get(extname(name));
    if (!reader || room <= 0) return;
    const path = posix.join(folder, name);
    const content = text(path);
    try {
      if (content === undefined) project.unreadable.push(path);
      else for (const task of reader(content)) add(task, folder, path);
    } catch {
      project.unreadable.push(path);
    }
  });
  for (const top of MISE_FOLDERS) {
    walk(top, (folder, name) => {
      const path = `${folder}/${name}`;
      add(miseFileTask(path.slice(top.length + 1), text(path) ?? '', shellQuote(`./${path}`)), '', path);
    });
  }
  return project;
}
