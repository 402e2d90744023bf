const fs = require('node:fs');
const { join } = require('node:path');

/** Copies a folder by hard links, which is quick, and works for a lock's socket. The program edits no file in place. */
exports.linkTree = function linkTree(from, to) {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    (entry.isDirectory() ? linkTree : fs.linkSync)(join(from, entry.name), join(to, entry.name));
  }
};
