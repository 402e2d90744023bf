import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { type TransformOptions, transform } from 'esbuild';
import { type GetManualChunk, type OutputChunk, type Plugin, rollup } from 'rollup';

/** A part is one function, which `src/host/parts.ts` calls. */
const PART = { banner: '(function (exports, require, __dirname) {', footer: '})' };

const esbuild = (wrapper: TransformOptions): Plugin => ({
  name: 'esbuild',
  async transform(code, id) {
    const loader = id.endsWith('.ts') ? 'ts' : id.endsWith('.json') ? 'json' : undefined;
    return loader && (await transform(code, { loader, format: 'esm', target: 'node20' })).code;
  },
  renderChunk: async (code) =>
    (await transform(code, { ...wrapper, format: 'cjs', minify: true, target: 'node20', legalComments: 'none' })).code,
});

/** One file, or with `partOf` the parts of a program. The first is the main one. */
export async function bundle(input: string, partOf?: GetManualChunk): Promise<OutputChunk[]> {
  const build = await rollup({
    input: { main: input },
    plugins: [nodeResolve({ exportConditions: ['node'] }), esbuild(partOf ? PART : {}), commonjs()],
    preserveEntrySignatures: 'allow-extension',
    // Unused, jsonc-parser's formatter would still build its string tables on every run.
    treeshake: { moduleSideEffects: (id) => !id.includes('jsonc-parser') },
    onwarn(warning, warn) {
      if (warning.code !== 'CIRCULAR_CHUNK')
        return warning.ids?.some((id) => id.includes('node_modules')) || warn(warning);
      // Parts load on first use, so in a cycle one could see the other half made. The main part is whole before any.
      if (!warning.ids?.includes('main')) throw new Error(warning.message);
    },
  });
  const { output } = await build.generate({
    format: 'cjs',
    dynamicImportInCjs: false,
    hoistTransitiveImports: false,
    generatedCode: 'es2015',
    entryFileNames: '[name]',
    chunkFileNames: '[name]',
    manualChunks: partOf,
  });
  return output.filter((file) => file.type === 'chunk');
}
