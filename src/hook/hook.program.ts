// What a CLI starts: `node hook.cjs CLI LEVEL FOLDER [LABEL]`, with the call on stdin. It is small, as Node compiles it
// each time.
import { readFileSync, writeSync } from 'node:fs';
import { ANSWERED, type Level } from '../clis/common/hook-files.ts';
import { cachedCode, compile } from './code-cache.ts';

const [, , cli = '', level, folder = '', label] = process.argv;
const program = `${__filename.slice(0, -'hook.cjs'.length)}judge.cjs`;
const source = readFileSync(program, 'utf8');
const { judge } = compile(program, source, require, cachedCode(program, source));
const reply = judge.respond(
  { cli, level: level as Level, folder, label, program, load: require },
  readFileSync(0, 'utf8'),
);
if (reply) writeSync(1, reply);
process.exit(ANSWERED);
