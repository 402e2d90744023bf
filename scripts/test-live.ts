// Installs the pinned CLIs, then runs test/live with loopback as the only network. Arguments go to vitest.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { PINS } from '../test/live/pins.ts';

const succeeds = ([command = '', ...args]: string[]): boolean => spawn.sync(command, args).status === 0;

/** A prefix that runs a command in a network namespace of its own, as the same user. */
function offline(): string[] {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const loopback = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const prefix =
    uid === 0
      ? ['unshare', '--net', ...loopback]
      : ['unshare', '--net', '--map-root-user', ...loopback, 'unshare', `--map-user=${uid}`, `--map-group=${gid}`];
  if (succeeds([...prefix, 'true'])) return prefix;
  console.warn('No network namespace here (it takes unshare and ip), so the network stays on.');
  return [];
}

function run([command = '', ...args]: string[], cwd?: string): void {
  const { status } = spawn.sync(command, args, { cwd, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

if (PINS.length === 0) throw new Error(`LIVE_CLI=${process.env.LIVE_CLI} names no pinned CLI.`);
for (const { folder, version, proof } of PINS) {
  if (existsSync(join(folder, 'node_modules', '.bin', proof.command))) continue;
  mkdirSync(folder, { recursive: true });
  // Some of these packages put their binary in place with an install script.
  const manifest = { dependencies: { [proof.npmPackage]: version }, allowScripts: { [proof.npmPackage]: true } };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  run(['npm', 'install', '--no-audit', '--no-fund', '--ignore-scripts=false'], folder);
}
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--config', 'test/live/vitest.config.ts'];
run([...offline(), ...vitest, ...process.argv.slice(2)]);
