import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const programs = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((f) => f.endsWith('.program.ts'));

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: [
    { in: 'src/main.ts', out: 'git-setup-cli' },
    ...programs.map((file) => ({ in: join('src', file), out: basename(file, '.program.ts') })),
  ],
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's `main` is a UMD build whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
});
chmodSync('dist/git-setup-cli.cjs', 0o755);
