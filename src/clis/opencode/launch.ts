import { Refusal, refusalAt } from '../../basics/errors.ts';
import { valueAt } from '../../documents/json-value.ts';
import { notEnforced } from '../../engine/rules/text.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Snapshot } from '../../model/place.ts';
import type { RunMode } from '../../model/policy.ts';
import type { Effect, Rule } from '../../model/rule.ts';
import type { Launch, RunRequest } from '../cli.ts';
import { viewForRun } from '../path-reach.ts';
import { hasOption, inMode, withOptions } from '../run-options.ts';
import { layersOf, merge, objectOf } from './config.ts';
import { keyOf } from './keys.ts';
import { forTool, permissionOf, type TheirRule, theirRules } from './their-rules.ts';
import { GETS_PAST, place, READ_ONLY_AGENTS, wishesOf } from './translate.ts';

/** OpenCode runs almost everything unprompted, so a mode is built from rules. */
interface Setting {
  /** What a tool's calls get when no rule names them. */
  otherwise?: Record<string, Effect>;
  agent?: string;
  /** `--auto`, which answers every ask with yes, the user's too. */
  auto?: boolean;
}

const PROMPTING: Setting = { otherwise: { bash: 'ask', edit: 'ask', webfetch: 'ask' } };
const OPEN: Setting = { otherwise: { read: 'allow', external_directory: 'allow' } };
const MODES: Partial<Record<RunMode, Setting>> = {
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
function fallback(effect: Effect, own: TheirRule[]): JsonObject {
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
  put(objectOf(object[key]), rest, value);
}

/** An allow also covers `command > file`. */
const redirectAsks = (rules: Rule[]): Rule[] =>
  rules.flatMap(({ effect, tool, pattern }) =>
    effect === 'allow' && tool === 'shell' && pattern.endsWith('*')
      ? { effect: 'ask' as const, tool, pattern: `${pattern}>*` }
      : [],
  );

export function launch(request: RunRequest, snapshot: Snapshot): Launch {
  const { cwd, checkout, home } = snapshot;
  const { policy } = request;
  const { otherwise = {}, agent, auto } = inMode(request, 'OpenCode', MODES) ?? {};
  const layers = layersOf(snapshot, cwd, checkout);
  for (const { file, problem } of layers) if (problem) throw refusalAt(file, problem);
  const theirs = theirRules(layers, home, 'OPENCODE_PERMISSION', []);
  const rules = [...policy.rules, ...(otherwise.bash ? redirectAsks(policy.rules) : [])];
  const view = viewForRun(checkout, snapshot);
  const placed = place(wishesOf({ ...policy, rules }, view), theirs, true);

  const config: JsonObject = agent ? { default_agent: agent } : {};
  for (const [tool, effect] of Object.entries(otherwise)) {
    put(config, ['permission', keyOf(tool, 'mode', true)], fallback(effect, forTool(theirs.own, tool)));
  }
  for (const name of otherwise.edit || agent ? READ_ONLY_AGENTS : []) {
    put(config, ['agent', name, 'permission', keyOf('edit', 'mode', true)], 'deny');
  }
  for (const { path, value } of placed.entries.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0)))
    put(config, path, value);

  const given = (name: string): Json | undefined => layers.find(({ file }) => file === name)?.value;
  const { permission, ...rest } = config;
  if (theirs.own.some(({ key }) => valueAt(permission, [key]) !== undefined)) {
    throw new Refusal("OpenCode's config already holds the rules of another run.", 'Start it from outside that run.');
  }
  const env: Launch['env'] = {};
  if (permission)
    env.OPENCODE_PERMISSION = JSON.stringify({
      ...permissionOf(given('OPENCODE_PERMISSION')),
      ...objectOf(permission),
    });
  if (Object.keys(rest).length > 0)
    env.OPENCODE_CONFIG_CONTENT = JSON.stringify(merge(objectOf(given('OPENCODE_CONFIG_CONTENT')), rest));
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
      ...placed.notEnforced,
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
