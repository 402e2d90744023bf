import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { version } from '../package.json';
import { manPage } from '../src/command-line/man.ts';
import { newCache } from '../src/hook/write-cache.ts';
import { digest } from '../src/text/digest.ts';
import { bundle } from './build/bundle.ts';
import { warmCodeCache } from './build/code-cache.ts';
import { licences } from './build/licences.ts';
import { partOf } from './build/parts.ts';

const hooks = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.program.ts'));

rmSync('dist', { recursive: true, force: true });
const inputs = await Promise.all([
  bundle(
    'src/main.ts',
    { dir: 'dist/parts', chunkFileNames: '[name].js', manualChunks: partOf },
    { banner: '(function (exports, require, __filename, __dirname, turnOffCompiler) {', footer: '})' },
  ),
  bundle('src/launcher.ts', { file: 'dist/git-setup-cli.cjs' }),
  ...hooks.map((file) => bundle(join('src', file), { file: `dist/${basename(file, '.program.ts')}.cjs` })),
]);
// The digest in the judge's first line ties a code cache to it. The wrapper lets it run as a module or as a script.
const judge = readFileSync('dist/judge.cjs', 'utf8');
writeFileSync('dist/judge.cjs', `// ${digest(judge)}\n(function(exports,require){${judge}})(exports,require)`);
writeFileSync('dist/judge.cache', newCache('dist/hook-cache.cjs'));
chmodSync('dist/git-setup-cli.cjs', 0o755);
writeFileSync('dist/git-setup-cli.1', manPage(version));
writeFileSync('dist/THIRD-PARTY-LICENSES', licences(inputs.flat()));
warmCodeCache();
