// SETTINGS_SEED (default 1) and SETTINGS_FILES (default 12) choose the generated files.
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ownSchema } from '../../scripts/claude-settings/schema.ts';
import { canSandbox } from '../../src/clis/claude/proof/sandbox.ts';
import { problemIn } from '../../src/clis/claude/validity/index.ts';
import { shell } from '../../src/harness/proof.ts';
import { openSandbox } from '../../src/harness/sandbox.ts';
import { observe } from '../../src/harness/session.ts';
import { AUTO_ALLOW, SANDBOXED } from '../clis/claude/sandboxed.ts';
import { ODD_HOOKS } from '../clis/claude/stray-hooks.ts';
import { LOCAL, PROGRAM } from '../support/repo.ts';
import { PINS } from './pins.ts';

const SEED = Number(process.env.SETTINGS_SEED ?? 1);
const FILES = Number(process.env.SETTINGS_FILES ?? 12);
const pin = PINS.find(({ cli, version }) => cli.name === 'claude' && version === cli.provedAgainst[0]);

const ANYTHING = fc.constantFrom('true', '', 0, 5, 0.5, -1, true, false, null, [], ['true'], [5], {}, { a: 5 });

/** Follows the schema down to one member or element, and puts anything there. */
function valueFor(schema) {
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(valueFor));
  const { properties = {}, required = [], additionalProperties: rest, items } = schema;
  const needed = Object.fromEntries(required.map((key) => [key, properties[key].const ?? 'true']));
  const members = Object.entries(properties).concat(
    rest?.type || rest?.anyOf ? [[schema.propertyNames?.enum?.[0] ?? 'a', rest]] : [],
  );
  const deeper = members.map(([key, member]) => valueFor(member).map((value) => ({ ...needed, [key]: value })));
  if (items) deeper.push(valueFor(items).map((value) => [value]));
  if (schema.enum) deeper.push(fc.constantFrom(...schema.enum));
  return deeper.length > 0 ? fc.oneof(ANYTHING, { arbitrary: fc.oneof(...deeper), weight: 3 }) : ANYTHING;
}

describe.skipIf(!pin)('the newest Claude Code', () => {
  const sandbox = {};
  beforeAll(async () => {
    vi.stubEnv('PATH', pin.PATH);
    Object.assign(sandbox, await openSandbox(PROGRAM));
  });
  afterAll(() => sandbox.remove());

  test(`it ignores the files that we say it does, deny rules included (seed ${SEED})`, async () => {
    const schema = await ownSchema(sandbox);
    // A helper or a model that is not there would stop the run itself.
    const keys = Object.keys(schema.properties).filter(
      (key) => !/Helper$|Refresh$|Wrapper$|^permissions$|[mM]odel/.test(key),
    );
    const nested = keys.filter((key) => /^(?:object|array)$/.test(schema.properties[key].type));
    const key = fc.oneof(fc.constantFrom(...keys), fc.constantFrom(...nested), fc.constantFrom('hooks', 'sandbox'));
    const generated = key.chain((name) => valueFor(schema.properties[name]).map((value) => ({ [name]: value })));
    const odd = fc.constantFrom(...ODD_HOOKS.map(({ settings }) => settings));
    const misses = [];
    let ignored = 0;
    for (const drawn of fc.sample(fc.oneof({ arbitrary: generated, weight: 9 }, odd), {
      seed: SEED,
      numRuns: FILES,
      unbiased: true,
    })) {
      const value = { ...drawn, permissions: { ...drawn.permissions, deny: ['Bash(bar)'] } };
      sandbox.write({ [LOCAL]: value });
      const [verdict] = await observe(pin.proof, sandbox, { calls: [shell('bar')] });
      if (verdict !== 'deny') ignored++;
      if ((verdict !== 'deny') !== Boolean(problemIn({ value, lineOf: () => 1 })))
        misses.push(`${verdict} ${JSON.stringify(drawn)}`);
    }
    console.log(`${FILES - misses.length} of ${FILES} agree; it ignored ${ignored}`);
    expect(misses).toEqual([]);
  });

  test.skipIf(!canSandbox())(
    'a command in its sandbox gets the verdict that we give (needs bwrap and socat)',
    async () => {
      sandbox.write({ [LOCAL]: AUTO_ALLOW });
      const verdicts = await observe(pin.proof, sandbox, { calls: SANDBOXED.map(([command]) => shell(command)) });
      expect(SANDBOXED.map(([command], index) => [command, verdicts[index]])).toEqual(SANDBOXED);
    },
  );
});
