import { isAscii } from 'node:buffer';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
    'signal-exit': './scripts/build/no-signal-exit.cjs',
  },
  plugins: [
    {
      // Unused, jsonc-parser's formatter would still build its string tables on every run.
      name: 'drop-formatter',
      setup: ({ onResolve }) =>
        onResolve({ filter: /\/(format|edit|string-intern)$/ }, ({ path, resolveDir }) =>
          resolveDir.includes('jsonc-parser')
            ? { path: `${join(resolveDir, path)}.js`, sideEffects: false }
            : undefined,
        ),
    },
  ],
  minify: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

const hooks = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.program.ts'));

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...options,
    entryPoints: ['src/main.ts'],
    banner: { js: '(function (require, __filename, __dirname) {' },
    footer: { js: '})' },
  }),
  build({
    ...options,
    entryPoints: [
      { in: 'src/launcher.ts', out: 'git-setup-cli' },
      ...hooks.map((file) => ({ in: join('src', file), out: basename(file, '.program.ts') })),
    ],
  }),
]);
if (!isAscii(readFileSync('dist/main.cjs'))) throw new Error('The launcher needs ASCII: use \\u escapes in regexes.');
chmodSync('dist/git-setup-cli.cjs', 0o755);
writeFileSync('dist/git-setup-cli.1', manPage(version));
writeFileSync('dist/THIRD-PARTY-LICENSES', licences(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
warmCodeCache();
