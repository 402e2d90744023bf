// Stands in for the built-in modules of write-file-atomic, which spends 3 ms on two things that we do not want.
const fs = require('node:fs');

// It hashes the process and thread ids to name its temporary file. Under our lock, the process id is unique enough.
const hash = { update: () => hash, digest: () => ({ readUInt32BE: () => process.pid }) };

// And it resolves its target, so as to write through a link.
module.exports = Object.assign(Object.create(fs), {
  createHash: () => hash,
  threadId: 0,
  realpathSync: (path) => path,
});
