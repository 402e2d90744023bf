import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { type TransformOptions, transform } from 'esbuild';
import { type OutputOptions, type Plugin, rollup } from 'rollup';

const esbuild = (wrapper: TransformOptions): Plugin => ({
  name: 'esbuild',
  async transform(code, id) {
    const loader = id.endsWith('.ts') ? 'ts' : id.endsWith('.json') ? 'json' : undefined;
    return loader && (await transform(code, { loader, format: 'esm', target: 'node20' })).code;
  },
  renderChunk: async (code) =>
    (await transform(code, { ...wrapper, format: 'cjs', minify: true, target: 'node20', legalComments: 'none' })).code,
});

/** Gives the files that went in. `wrapper` is text to put round each file that comes out. */
export async function bundle(
  input: string,
  output: OutputOptions,
  wrapper: Pick<TransformOptions, 'banner' | 'footer'> = {},
): Promise<string[]> {
  const build = await rollup({
    input,
    plugins: [nodeResolve({ exportConditions: ['node'] }), esbuild(wrapper), commonjs()],
    preserveEntrySignatures: 'allow-extension',
    // Unused, jsonc-parser's formatter would still build its string tables on every run.
    treeshake: { moduleSideEffects: (id) => !id.includes('jsonc-parser') },
    onwarn(warning, warn) {
      // Parts load on first use, so in a cycle one could see the other half made.
      if (warning.code === 'CIRCULAR_CHUNK') throw new Error(warning.message);
      if (!warning.ids?.some((id) => id.includes('node_modules'))) warn(warning);
    },
  });
  const written = await build.write({
    format: 'cjs',
    dynamicImportInCjs: false,
    hoistTransitiveImports: false,
    generatedCode: 'es2015',
    ...output,
  });
  return written.output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}
