// Finds the values for which the pinned Claude Code ignores a whole settings file, and writes them down as a table.
// Run it for each new version, with no network: `npx tsx scripts/claude-settings.ts`. It takes a few minutes.
import { writeFileSync } from 'node:fs';
import { emptySandbox } from '../src/harness/sandbox.ts';
import { PINS } from '../test/live/pins.ts';
import { openOracle } from './claude-settings/oracle.ts';
import { ownSchema } from './claude-settings/schema.ts';
import { learnSettings } from './claude-settings/shapes.ts';

const TABLE = 'src/clis/claude/validity/table.ts';

const pin = PINS.find(({ cli, version }) => cli.name === 'claude' && version === cli.provedAgainst[0]);
if (!pin) throw new Error('LIVE_CLI leaves Claude Code out.');
process.env.PATH = pin.PATH;
const sandbox = emptySandbox();
const oracle = await openOracle(sandbox);
const shapes = await learnSettings(await ownSchema(sandbox), oracle.drops);
sandbox.remove();

const rows = Object.entries(shapes).sort(([a], [b]) => (a < b ? -1 : 1));
const quoted = (shape: unknown): string => `'${JSON.stringify(shape).replace(/[\\']/g, '\\$&')}'`;
writeFileSync(
  TABLE,
  `// Written by scripts/claude-settings.ts from Claude Code ${pin.version}. Do not edit it.

/** By top-level key, the \`Shape\` that a value must have, as JSON: only the keys that a file holds are parsed. */
export const SHAPES: Record<string, string> = {
${rows.map(([key, shape]) => `  ${key}: ${quoted(shape)},`).join('\n')}
};
`,
);
console.log(`${TABLE}: ${rows.length} keys, from ${oracle.counts.values} values in ${oracle.counts.runs} runs.`);
console.log('Now run `npm run format`.');
