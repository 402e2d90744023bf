// Rewrites the generated parts of the docs. With --check it writes nothing, and exits 1 if one is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { enforcement } from './docs/enforcement.ts';
import { picture } from './docs/picture.ts';
import { presets } from './docs/presets.ts';
import { output } from './docs/run.ts';
import { scratchRepository } from './scratch.ts';

const repository = scratchRepository();
const session = (args: string): string => `$ git setup-cli ${args}\n${output(repository, ...args.split(' '))}`;
const read = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '');
const filled = (file: string, text: string): [string, string] => [
  file,
  read(file).replace(/(?<=<!-- generated -->\n)[\s\S]*?(?=<!-- end -->)/, () => `\n${text}\n\n`),
];

const pages: [file: string, text: string][] = [
  ['docs/plan.svg', picture(session('claude --preset git-local --mode acceptEdits --dry-run'))],
  filled('README.md', `\`\`\`text\n${session('claude --allowlist --dry-run')}\`\`\``),
  filled('docs/presets.md', presets(repository)),
  filled('docs/enforcement.md', await enforcement()),
];
for (const [file, text] of pages.filter(([file, text]) => text !== read(file))) {
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else {
    console.error(`${file} is stale: run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
