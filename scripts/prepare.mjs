// Builds the package for `npm install`, `npm pack` and an install from a git URL. It is plain JavaScript because
// it may run before any dependency is there.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;

// Output goes to stderr, as `npm pack` prints the tarball's name on stdout.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// `npm install -g <git URL>` hands --global on to the install in its temporary clone, which then has no dev dependencies.
if (!existsSync('node_modules/rollup'))
  run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
run('npm run --global=false --silent build');

// That inner install also links the global package folder to the clone, which npm is about to delete.
const inTemporaryClone = /[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(process.cwd());
if (isGlobal === 'true' && inTemporaryClone && !process.env._PACOTE_NO_PREPARE_) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(installed) === realpathSync('.')
  ) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
