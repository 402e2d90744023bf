// Preloaded into the built program. It numbers the file-system calls that change something, and makes FAULT happen:
//   kill N        SIGKILL before step N
//   watch FOLDER  before each step, saves the test's files in FOLDER/N, as a kill there would leave them
//   fail N CODE   step N throws
//   busy N        the first N renames of a settings file throw EPERM, as on Windows
//   edit FILE     another program writes FILE while our new version of it is staged
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { linkTree } = require('./link-tree.cjs');

const [kind, argument, code] = JSON.parse(process.env.FAULT);
const { appendFileSync } = fs;
const CHANGES = [
  'mkdirSync',
  'writeFileSync',
  'openSync',
  'copyFileSync',
  'chmodSync',
  'fchmodSync',
  'fchownSync',
  'fsyncSync',
  'renameSync',
  'unlinkSync',
  'rmdirSync',
  'rmSync',
];
let step = 0;
let inside = false;

function fault(name, [first, second]) {
  if (name === 'openSync' && second !== 'wx') return;
  const fail = (code) => {
    throw Object.assign(new Error(code), { code });
  };
  if (kind === 'kill' && ++step === argument) process.kill(process.pid, 'SIGKILL');
  if (kind === 'watch') linkTree(dirname(process.cwd()), join(argument, String(++step)));
  if (kind === 'fail' && ++step === argument) {
    fs.writeSync(2, 'FAULT\n');
    fail(code);
  }
  if (kind === 'busy' && name === 'renameSync' && second.endsWith('.local.json') && ++step <= argument) fail('EPERM');
  if (kind === 'edit' && name === 'openSync' && first.startsWith(`${argument}.`)) appendFileSync(argument, ' ');
}

for (const name of CHANGES) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (inside) return real(...args);
    inside = true;
    try {
      fault(name, args);
      return real(...args);
    } finally {
      inside = false;
    }
  };
}
