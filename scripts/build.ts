import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { OutputChunk } from 'rollup';
import { version } from '../package.json';
import { programStamp } from '../src/clis/common/hook-program.ts';
import { manPage } from '../src/command-line/man.ts';
import { newCache } from '../src/hook/write-cache.ts';
import { packBody, stamped } from '../src/host/pack.ts';
import { bundle } from './build/bundle.ts';
import { warmCodeCache } from './build/code-cache.ts';
import { licences } from './build/licences.ts';
import { commandPartOf, hookPartOf } from './build/parts.ts';

const bundles = await Promise.all([
  bundle('src/launcher.ts'),
  bundle('src/main.ts', commandPartOf),
  bundle('src/hook/hook.program.ts'),
  bundle('src/hook/respond.ts', hookPartOf),
  bundle('src/hook/hook-cache.program.ts'),
]);
const [launcher, commands, hookLoader, hook, cacheMaker] = bundles;
const bytesOf = ([main]: OutputChunk[]): Buffer => Buffer.from(main?.code ?? '');

function writeProgram(name: string, loader: OutputChunk[], parts: OutputChunk[]): void {
  const body = packBody(new Map(parts.map(({ fileName, code }) => [`./${fileName}`, Buffer.from(code)])));
  writeFileSync(`dist/${name}.cjs`, bytesOf(loader), { mode: 0o755 });
  writeFileSync(`dist/${name}.parts`, stamped(programStamp(bytesOf(loader), body), body));
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeProgram('git-setup-cli', launcher, commands);
writeProgram('hook', hookLoader, hook);
writeFileSync('dist/hook-cache.cjs', bytesOf(cacheMaker));
writeFileSync('dist/hook.cache', newCache('dist/hook-cache.cjs'));
writeFileSync('dist/git-setup-cli.1', manPage(version));
writeFileSync('dist/THIRD-PARTY-LICENSES', licences(bundles.flat().flatMap(({ moduleIds }) => moduleIds)));
warmCodeCache();
