import { Refusal, refusalAt } from '../../basics/errors.ts';
import { objectIn, valueAt } from '../../documents/json-value.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RunMode } from '../../model/policy.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { gapsIn } from '../common/outcomes.ts';
import { viewForRun } from '../common/path-reach.ts';
import { hasOption, inMode, withOptions } from '../common/run-options.ts';
import { READ_ONLY_AGENTS } from './agents.ts';
import { theirRules } from './clash.ts';
import { merge } from './config.ts';
import { keyOf } from './keys.ts';
import { read } from './read.ts';
import type { PatternRule } from './rules.ts';
import { writeTo } from './write.ts';

const GETS_PAST =
  'OpenCode matches text: without the hook, `env git push`, `FOO=1 git push` and quoted words get past a command rule, and path rules do not bind commands or its grep tool.';

/** OpenCode runs almost everything unprompted, so a mode is built from rules. */
interface ModeRules {
  /** What a tool's calls get when no rule names them. */
  otherwise?: Record<string, Effect>;
  agent?: string;
  /** `--auto`, which answers every ask with yes, the user's too. */
  auto?: boolean;
}

const VARIABLE = 'OPENCODE_PERMISSION';

const PROMPTING: ModeRules = { otherwise: { bash: 'ask', edit: 'ask', webfetch: 'ask' } };
const OPEN: ModeRules = { otherwise: { read: 'allow', external_directory: 'allow' } };
const MODES: Partial<Record<RunMode, ModeRules>> = {
  default: PROMPTING,
  custom: PROMPTING,
  acceptEdits: { otherwise: { bash: 'ask', webfetch: 'ask' } },
  plan: { otherwise: { bash: 'ask', webfetch: 'ask' }, agent: 'plan' },
  bypassPermissions: OPEN,
  allowAll: OPEN,
  dangerouslyAllowAll: { auto: true },
  none: {},
};

/** A catch-all, and then the user's rules again, so that it decides only what they leave open. */
function fallback(effect: Effect, own: PatternRule[]): JsonObject {
  const rules = new Map<string, Effect>([['*', effect]]);
  for (const rule of own) {
    // JavaScript would move a key of digits to the front.
    const pattern = /^\d+$/.test(rule.pattern) && rule.effect !== 'allow' ? `${rule.pattern} *` : rule.pattern;
    rules.delete(pattern);
    rules.set(pattern, pattern === '*' && rule.effect === 'allow' ? effect : rule.effect);
  }
  return Object.fromEntries(rules);
}

function put(object: JsonObject, [key = '', ...rest]: string[], value: Json): void {
  if (rest.length === 0) return void Object.defineProperty(object, key, { value, enumerable: true, writable: true });
  object[key] ??= {};
  put(objectIn(object[key]), rest, value);
}

/** An allow also covers `command > file`. */
const redirectAsks = (rules: Rule[]): Rule[] =>
  rules.flatMap(({ effect, tool, pattern }) =>
    effect === 'allow' && tool === 'shell' && pattern.endsWith('*')
      ? { effect: 'ask' as const, tool, pattern: `${pattern}>*` }
      : [],
  );

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { checkout } = snapshot;
  const { policy } = request;
  const { otherwise = {}, agent, auto } = inMode(request, 'OpenCode', MODES) ?? {};
  const existing = read(snapshot);
  const { layers } = existing;
  for (const { file, problem } of layers) if (problem) throw refusalAt(file, problem);
  const theirs = theirRules(existing, VARIABLE, []);
  const rules = [...policy.rules, ...(otherwise.bash ? redirectAsks(policy.rules) : [])];
  const view = viewForRun(checkout, snapshot);
  const written = writeTo({ file: VARIABLE, keyOwner: 'run', theirs }, { ...policy, rules }, view);
  const entries = [...written.outcomes.flatMap((outcome) => outcome.entries), ...written.settings];

  const config: JsonObject = agent ? { default_agent: agent } : {};
  for (const [tool, effect] of Object.entries(otherwise)) {
    put(config, ['permission', keyOf(tool, 'mode', 'run')], fallback(effect, theirs(tool).own));
  }
  for (const name of otherwise.edit || agent ? READ_ONLY_AGENTS : []) {
    put(config, ['agent', name, 'permission', keyOf('edit', 'mode', 'run')], 'deny');
  }
  for (const { path, value } of entries.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))) put(config, path, value);

  const given = (name: string): Json | undefined => layers.find(({ file }) => file === name)?.value;
  const { permission, ...rest } = config;
  if (existing.top.some(({ key }) => key.includes('?') && valueAt(permission, [key]) !== undefined)) {
    throw new Refusal("OpenCode's config already holds the rules of another run.", 'Start it from outside that run.');
  }
  const env: Launch['env'] = {};
  const before = valueAt(given(VARIABLE), ['permission']);
  if (permission)
    env[VARIABLE] = JSON.stringify({
      ...(typeof before === 'string' ? { '*': before } : objectIn(before)),
      ...objectIn(permission),
    });
  if (Object.keys(rest).length > 0)
    env.OPENCODE_CONFIG_CONTENT = JSON.stringify(merge(objectIn(given('OPENCODE_CONFIG_CONTENT')), rest));
  if (Object.values(env).some((text) => Buffer.byteLength(text) > (snapshot.platform === 'win32' ? 32_000 : 131_000))) {
    throw new Refusal(
      'these rules do not fit in an environment variable.',
      'Name fewer, or apply them with `git setup-cli opencode`.',
    );
  }
  const answersAsks = hasOption(request.args, '--auto');
  const skipped = policy.rules.filter(({ effect }) => answersAsks && effect === 'ask');
  return {
    command: 'opencode',
    args: withOptions(request.args, auto && !answersAsks ? ['--auto'] : []),
    env,
    files: {},
    notEnforced: [
      ...gapsIn(written.outcomes),
      ...written.skipped,
      ...skipped.map((rule) => notEnforced(rule, '--auto answers every ask with yes')),
    ],
    notes: [
      ...(policy.rules.length > 0 ? [GETS_PAST] : []),
      ...(otherwise.bash
        ? [
            'OpenCode has no such mode, so rules stand in for it. MCP tools, and a redirect outside a simple command, still run unprompted.',
          ]
        : []),
      ...(auto ? ['--auto answers every ask with yes, your own too. Your denies hold.'] : []),
    ],
  };
}
