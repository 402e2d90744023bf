import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build, type OutputOptions, type RolldownOutput } from 'rolldown';
import { version } from '../package.json';
import { manPage } from '../src/command-line/man.ts';
import { warmCodeCache } from './build/code-cache.ts';
import { licences } from './build/licences.ts';
import { groups } from './build/parts.ts';

const bundle = (input: string, output: OutputOptions): Promise<RolldownOutput> =>
  build({
    input,
    platform: 'node',
    transform: { target: 'node20' },
    resolve: {
      // jsonc-parser's `main` is a UMD build whose inner requires cannot be bundled.
      mainFields: ['module', 'main'],
      alias: {
        // Its entry point would bring a second copy, for Node 6.
        prompts: 'prompts/lib/index.js',
        debug: resolve('scripts/build/no-debug.cjs'),
        'signal-exit': resolve('scripts/build/no-signal-exit.cjs'),
      },
    },
    plugins: [
      {
        name: 'lean-builtins',
        resolveId: (name, importer) =>
          /^(fs|node:crypto|worker_threads)$/.test(name) && importer?.includes('write-file-atomic')
            ? resolve('scripts/build/lean-builtins.cjs')
            : undefined,
      },
    ],
    preserveEntrySignatures: 'allow-extension',
    // Unused, jsonc-parser's formatter would still build its string tables on every run.
    treeshake: { moduleSideEffects: [{ test: /jsonc-parser/, sideEffects: false }] },
    checks: { ineffectiveDynamicImport: false },
    output: { format: 'cjs', minify: true, charset: 'ascii', comments: false, dynamicImportInCjs: false, ...output },
  });

const hooks = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.program.ts'));

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  bundle('src/main.ts', {
    dir: 'dist/parts',
    entryFileNames: '[name].js',
    chunkFileNames: '[name].js',
    codeSplitting: { groups },
    postBanner: '(function (exports, require, __filename, __dirname, turnOffCompiler) {',
    postFooter: '})',
  }),
  bundle('src/launcher.ts', { file: 'dist/git-setup-cli.cjs' }),
  ...hooks.map((file) => bundle(join('src', file), { file: `dist/${basename(file, '.program.ts')}.cjs` })),
]);
const modules = builds.flatMap(({ output }) => output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
chmodSync('dist/git-setup-cli.cjs', 0o755);
writeFileSync('dist/git-setup-cli.1', manPage(version));
writeFileSync('dist/THIRD-PARTY-LICENSES', licences(modules));
warmCodeCache();
