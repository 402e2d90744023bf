import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { version } from '../package.json';
import { manPage } from '../src/command-line/man.ts';
import { warmCodeCache } from './build/code-cache.ts';
import { licences } from './build/licences.ts';

const options = {
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's `main` is a UMD build whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  alias: {
    // Its entry point would bring a second copy, for Node 6.
    prompts: 'prompts/lib/index.js',
    debug: './scripts/build/no-debug.cjs',
  },
  minify: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

const hooks = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.program.ts'));

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  // prompts tells its question types apart by their names.
  build({ ...options, entryPoints: ['src/main.ts'], minify: false, minifySyntax: true, minifyWhitespace: true }),
  build({
    ...options,
    entryPoints: [
      { in: 'src/launcher.ts', out: 'git-setup-cli' },
      ...hooks.map((file) => ({ in: join('src', file), out: basename(file, '.program.ts') })),
    ],
  }),
]);
chmodSync('dist/git-setup-cli.cjs', 0o755);
writeFileSync('dist/git-setup-cli.1', manPage(version));
writeFileSync('dist/THIRD-PARTY-LICENSES', licences(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
warmCodeCache();
