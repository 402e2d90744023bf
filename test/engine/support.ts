import { effectsOf } from '../../src/engine/effects/index.ts';
import { snapshotOf } from '../support/memory.ts';

const FILES = {
  '.env': '',
  '.gitignore': '',
  'README.md': '',
  Makefile: '',
  'docs/a.md': '',
  'src/a.ts': '',
  'tools/ci.sh': '',
  'build/out.js': '',
  '.git/HEAD': '',
  '.git/refs/heads/docs': '',
  '.git/config': '[alias]\n\tup = push origin # comment\n\tst = status\n[include]\n\tpath = more\n',
  '.git/more': '[alias]\r\n\twipe = "!f() { git reset --hard; }; f"\r\n',
  '/home/me/.gitconfig': '[Alias]\n\tco = checkout\n\tloop = loop\n',
  '/home/me/.ssh/id_rsa': '',
  '/usr/bin/git': '',
};

const repository = snapshotOf(FILES);
const { list } = repository.disk;
const disk = { ...repository.disk, list: (path) => list(path === '/' ? '' : path) };

/** In a small repository at /repo. */
export const effects = (line, more = {}) => effectsOf(line, { ...repository, disk, ...more });

/** The lines of a block of text, where `⏎` is a line break within one. */
export const rows = ({ raw: [text] }) =>
  text
    .trim()
    .split(/\n\s*/)
    .map((row) => row.replaceAll('⏎', '\n').replace(/\\(`|\$\{)/g, '$1'));
