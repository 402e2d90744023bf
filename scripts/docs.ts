// Rewrites the generated parts of the docs. With --check it writes nothing, and exits 1 if one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { shellQuote } from '../src/text/quote.ts';
import { enforcement } from './docs/enforcement.ts';
import { picture } from './docs/picture.ts';
import { presets } from './docs/presets.ts';
import { output } from './docs/run.ts';
import { scratchRepository } from './scratch.ts';

const repository = scratchRepository();
function session(args: string[], lines: string[] = []): string {
  const input = lines.map((line) => `${line}\n`).join('');
  const typed = `$ git setup-cli ${args.map(shellQuote).join(' ')}${input && ' <<EOF'}\n${input && `${input}EOF\n`}`;
  return typed + output(repository, args, input);
}
const FIRST_RUN = [
  session(['claude', '--allow', 'npm test *', '--deny', 'action(push)', '--yes']),
  session(['explain', '--stdin'], ['npm test', "sh -c 'git -C . push' 2>&1", 'echo "git push"']),
];
const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');
const filled = (file: string, text: string): [string, string] => [
  file,
  read(file).replace(/(?<=<!-- generated -->\n)[\s\S]*?(?=<!-- end -->)/, () => `\n${text}\n\n`),
];

const pages: [file: string, text: string][] = [
  ['docs/plan.svg', picture(FIRST_RUN.join('\n'))],
  filled('docs/presets.md', presets()),
  filled('docs/enforcement.md', await enforcement()),
];
for (const [file, text] of pages.filter(([file, text]) => text !== read(file))) {
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else {
    console.error(`${file} is stale: run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
