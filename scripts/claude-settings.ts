// Finds the values for which the pinned Claude Code ignores a whole settings file, and writes them down as a table.
// Run it for each new version, with no network: `npx tsx scripts/claude-settings.ts`. It takes some minutes.
// Name top-level keys as arguments to try only those again.
import { writeFileSync } from 'node:fs';
import { SHAPES } from '../src/clis/claude/validity/table.ts';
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
const schema = await ownSchema(sandbox);
const isTried = ([key]: [string, unknown]): boolean => process.argv.length < 3 || process.argv.includes(key);
const properties = Object.fromEntries(Object.entries(schema.properties ?? {}).filter(isTried));
const shapes = await learnSettings({ properties }, oracle.drops);
sandbox.remove();

const kept = Object.entries(SHAPES).flatMap((row) => (isTried(row) ? [] : [[row[0], JSON.parse(row[1])] as const]));
const rows = [...kept, ...Object.entries(shapes)].sort(([a], [b]) => (a < b ? -1 : 1));
const quoted = (shape: unknown): string => `'${JSON.stringify(shape).replace(/[\\']/g, '\\$&')}'`;
writeFileSync(
  TABLE,
  `// Written by scripts/claude-settings.ts from Claude Code ${pin.version}. Do not edit it.

export const HOOK_EVENTS: string[] = '${schema.properties?.hooks?.propertyNames?.enum?.join(' ')}'.split(' ');

/** By top-level key, the \`Shape\` that a value must have, as JSON: only the keys that a file holds are parsed. */
export const SHAPES: Record<string, string> = {
${rows.map(([key, shape]) => `  ${key}: ${quoted(shape)},`).join('\n')}
};
`,
);
console.log(`${TABLE}: ${rows.length} keys, from ${oracle.counts.values} values in ${oracle.counts.runs} runs.`);
console.log('Now run `npm run format`.');
