// What a CLI starts: `node hook.cjs CLI LEVEL FOLDER`, with the call on stdin. It is small, as Node compiles it each time.
import { readFileSync, writeSync } from 'node:fs';
import { Script } from 'node:vm';
import { ANSWERED, type Level } from '../clis/hook-files.ts';
import { cachedCode, cacheOf, wrapped } from './code-cache.ts';

const [, , cli = '', level, folder = ''] = process.argv;
const program = __filename.replace(/hook\.cjs$/, 'judge.cjs');
const source = readFileSync(program, 'utf8');

if (cli === '--cache') {
  process.stdout.write(cacheOf(source));
} else {
  const judge = {} as typeof import('./judge.program.ts');
  const module = { exports: judge };
  new Script(wrapped(source), { filename: program, cachedData: cachedCode(program, source) }).runInThisContext()(
    judge,
    require,
    module,
  );
  const reply = module.exports.respond(
    { cli, level: level as Level, folder, program, load: require },
    readFileSync(0, 'utf8'),
  );
  if (reply) writeSync(1, reply);
  process.exit(ANSWERED);
}
