import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The notices of the packages that these bundled files come from. */
export function licences(inputs: string[]): string {
  const folders = new Set(
    inputs.flatMap((file) => /[^\0]*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
  });
  return notices.sort().join(`\n${'-'.repeat(80)}\n\n`);
}
