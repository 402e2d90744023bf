import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { ruleText } from '../../../src/engine/rules/text.ts';
import { missed, policyOf, project } from '../support.ts';
import { cli, judge, LATER, matches, OURS, USER } from './model.ts';

const COMMANDS = ['a', 'a b', 'a b c', 'a c', 'a c b', 'a c c', 'ab', 'b', 'b a', 'b c'];
const PATHS = ['d/x', 'd/y.md', 'd/e/x', 'e/d/x', 'x', 'y.md'];
const CALLS = [
  ...COMMANDS.map((text) => ['bash', text]),
  ...PATHS.map((text) => ['edit', text]),
  ...['s_t', 's_u', 'r_t'].map((tool) => [tool, '*']),
];
const SHELL = ['a', 'a *', 'a b', 'a b *', 'a c *', 'a * c', 'a*', '* b', 'b *', '* c *'];

const effect = fc.constantFrom('allow', 'ask', 'deny');
const objectOf = (pair) => fc.array(pair, { maxLength: 4 }).map(Object.fromEntries);
const patterns = (...texts) => fc.oneof(effect, objectOf(fc.tuple(fc.constantFrom('*', ...texts), effect)));
const permission = fc.oneof(
  { weight: 1, arbitrary: effect },
  {
    weight: 9,
    arbitrary: objectOf(
      fc.oneof(
        { weight: 3, arbitrary: fc.tuple(fc.constantFrom('bash', 'bash', 'b*'), patterns('a ?', ...SHELL)) },
        { weight: 1, arbitrary: fc.tuple(fc.constant('edit'), patterns('d/*', '*.md', '*/x', 'd/x')) },
        { weight: 1, arbitrary: fc.tuple(fc.constantFrom('*', 's_*', 's_t', '*_t'), effect) },
      ),
    ),
  },
);
const rarely = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const config = fc
  .record({
    permission,
    tools: rarely(fc.record({ bash: fc.boolean() })),
    agent: rarely(fc.record({ build: fc.record({ permission }) })),
  })
  .map((it) => JSON.stringify(it));
const configs = fc
  .record({
    [USER]: config,
    'opencode.json': rarely(config),
    [OURS]: rarely(config.filter((text) => text.startsWith('{"permission":{'))),
    [LATER]: rarely(config),
  })
  .map((files) => JSON.parse(JSON.stringify(files)));

const rule = fc
  .tuple(
    effect,
    fc.constantFrom(
      ...SHELL.map((text) => `shell(${text})`),
      'shell',
      'edit',
      'edit(d)',
      'edit(d/**)',
      'edit(d/*.md)',
      'edit(**/x)',
      'edit([x-z])',
      'mcp__s',
      'mcp__s__t',
    ),
  )
  .map((words) => words.join(' '));
const rules = fc.array(rule, { minLength: 1, maxLength: 4 });

const level = (verdict) => ['allow', 'ask', 'deny'].indexOf(verdict ?? 'allow');

function names({ tool, pattern }, [name, text]) {
  if (tool === 'mcp') return matches(name, `${pattern}__*`.replace(/__(.).*/, '_$1'));
  if (name !== (tool === 'shell' ? 'bash' : tool)) return false;
  return pattern === '' || (tool === 'shell' ? matches(text, pattern) : ignore().add(`/${pattern}`).ignores(text));
}

/** `held` are the rules that were not reported. */
function check(before, after, held) {
  for (const call of CALLS) {
    const floor = Math.max(level(before(call)), ...held.filter((it) => names(it, call)).map((it) => level(it.effect)));
    if (level(after(call)) < floor) expect.fail(`${call.join(' ')} gives ${after(call)}, and gave ${before(call)}`);
  }
}
const heldOf = (texts, result) =>
  policyOf(texts).rules.filter((it) => !missed(result).includes(`${it.effect} ${ruleText(it)}`));

const numRuns = Number(process.env.PROPERTY_RUNS ?? 100);

test("no call gets weaker than the user's verdict, or than a rule of ours that was not reported", () => {
  fc.assert(
    fc.property(configs, fc.array(rules, { minLength: 1, maxLength: 3 }), fc.nat(2), (files, items, first) => {
      const repo = project(cli, files);
      const held = new Map();
      const verify = () => check(judge(files), judge(repo.files), [...held.values()].flat());
      for (const [index, texts] of items.entries()) {
        held.set(index, heldOf(texts, repo.apply(policyOf(texts), `policy:${index}`)));
        verify();
      }
      for (const step of items.keys()) {
        const index = (first + step) % items.length;
        repo.undo(`policy:${index}`);
        held.delete(index);
        verify();
      }
      expect(repo.files).toEqual(files);
    }),
    { seed: 5, numRuns },
  );
});

test('applying again changes nothing, and doctor finds only what the plan reported', async () => {
  await fc.assert(
    fc.asyncProperty(configs, rules, async (files, texts) => {
      const repo = project(cli, files);
      const reported = missed(repo.apply(policyOf(texts)));
      const applied = { ...repo.files };
      expect(missed(repo.apply(policyOf(texts)))).toEqual(reported);
      expect(repo.files).toEqual(applied);
      const found = (await cli.traps(cli.read(repo.snapshot()), repo.snapshot())).flatMap(({ code, name }) =>
        code === 'rule-void' ? name : [],
      );
      expect(found.filter((name) => !reported.includes(name))).toEqual([]);
    }),
    { seed: 6, numRuns },
  );
});

test('the same holds for a run, in any mode, on top of what is applied', () => {
  const mode = fc.constantFrom(undefined, 'default', 'acceptEdits', 'allowAll');
  fc.assert(
    fc.property(configs, rules, rules, mode, (files, applied, texts, mode) => {
      const repo = project(cli, files);
      repo.apply(policyOf(applied));
      const launch = repo.launch(texts, { mode });
      check(judge(repo.files), judge(repo.files, launch.env), heldOf(texts, launch));
    }),
    { seed: 7, numRuns },
  );
});
