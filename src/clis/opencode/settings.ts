import { join } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import { elementsOf, membersOf, stringsIn, valueAt, valuesAt } from '../../documents/json-value.ts';
import type { Setting } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { digest } from '../../text/digest.ts';
import { shellQuote } from '../../text/quote.ts';
import { optionsOf, STEERS } from '../common/declared-programs.ts';
import { type Facts, type KeyRow, settingAt, settingsAt } from '../common/setting-keys.ts';
import type { Layer } from '../common/settings-file.ts';
import type { Location } from './config.ts';
import { isFromFile, type Judge } from './judge.ts';
import { toolOfOurKey, toolsNamedBy } from './keys.ts';
import type { PermissionRule } from './rules.ts';

/** Providers whose key OpenCode finds by itself, with the hosts that are theirs. */
const PROVIDERS = new Map(
  Object.entries({
    anthropic: 'anthropic.com',
    openai: 'openai.com',
    google: 'googleapis.com',
    openrouter: 'openrouter.ai',
    opencode: 'opencode.ai',
    'github-copilot': 'githubcopilot.com',
    groq: 'groq.com',
    mistral: 'mistral.ai',
    deepseek: 'deepseek.com',
    xai: 'x.ai',
  }),
);

function redirects(provider: string, address: string): boolean {
  const own = PROVIDERS.get(provider);
  return own !== undefined && URL.canParse(address) && !`.${new URL(address).hostname}`.endsWith(`.${own}`);
}

/** What an MCP server, a formatter or a language server starts or calls. */
function commandOf(entry: Json): string | undefined {
  const at = (key: string): Json | undefined => valueAt(entry, [key]);
  if (at('enabled') === false || at('disabled') === true) return undefined;
  const variables = membersOf(at('environment') ?? at('env')).filter(([name]) => STEERS.test(name));
  const words = [...variables.map(([name, value]) => `${name}=${value}`), ...stringsIn(at('command'))];
  return at('command') ? words.map(shellQuote).join(' ') : stringsIn(at('url'))[0];
}

const KEYS: KeyRow[] = [
  ['shell', 'program'],
  ['enterprise.url', 'api-address'],
  ['default_agent', 'mode', { plan: -1 }],
];

export function* settingsIn(layer: Layer): Generator<Setting> {
  const at = (...path: string[]): Json | undefined => valueAt(layer.value, path);
  for (const path of [['mcp'], ['mcp', 'servers'], ['formatter'], ['lsp']]) {
    const kind = path[0] === 'mcp' ? 'mcp-server' : 'program';
    for (const [name, entry] of membersOf(at(...path))) {
      const value = commandOf(entry);
      if (value !== undefined) yield settingAt(layer, [...path, name], { kind, value, options: optionsOf(entry) });
    }
  }
  for (const [index, plugin] of elementsOf(at('plugin')).entries()) {
    const [value] = stringsIn(plugin);
    if (value) yield settingAt(layer, ['plugin', index], { kind: 'program', value });
  }
  for (const { path, value } of ['options.baseURL', 'api'].flatMap((key) =>
    valuesAt(layer.value, `provider.*.${key}`),
  )) {
    if (typeof value !== 'string') continue;
    const [, name = ''] = path;
    const risk = redirects(name, value) ? `sends your ${name} key and your code to another address` : undefined;
    yield settingAt(layer, path, { kind: 'api-address', value, risk });
  }
  yield* settingsAt(layer, [['provider.*.npm', 'program']]).filter(({ value }) => !value.startsWith('@ai-sdk/'));
  for (const [name, reference] of membersOf(at('references'))) {
    const value = valueAt(reference, ['path']) ?? valueAt(reference, ['repository']) ?? reference;
    if (typeof value === 'string') yield settingAt(layer, ['references', name], { kind: 'folder', value });
  }
  yield* settingsAt(layer, KEYS);
  if (at('share') === 'auto' || at('autoshare') === true) {
    const risk = 'publishes every conversation at a link that anyone can open';
    yield settingAt(layer, [at('share') ? 'share' : 'autoshare'], { kind: 'api-address', value: 'auto', risk });
  }
}

/** Plugins and tools load from their folders with no entry in any config. */
export function programsIn({ path, scope, skipped }: Location, { disk }: Place): Setting[] {
  return ['plugin', 'plugins', 'tool', 'tools'].flatMap((folder) =>
    disk.list(join(path, folder)).flatMap(({ name, kind }): Setting[] => {
      const file = join(path, folder, name);
      if (kind === 'folder' || !/\.[jt]s$/.test(name)) return [];
      // Only a project's code is compared between commits.
      const bytes = scope === 'shared' ? unlessRefused(() => disk.read(file)) : undefined;
      const value = `${folder}/${name}${bytes ? ` (file ${digest(bytes).slice(-8)})` : ''}`;
      const blocks = /tool\.execute\.before|permission\.ask/.test(String(bytes));
      return [{ scope, file, skipped, line: () => 1, kind: 'program', key: folder.replace(/s$/, ''), value, blocks }];
    }),
  );
}

/** The last key wins, and an agent's come after all others. */
const ending = ({ agent }: PermissionRule, member: string): string =>
  `To keep the prompt, make ${member} the last key of ${agent === undefined ? '' : `the agent ${agent}'s `}"permission".`;

/** The built-in prompts that the rules lift: for folders outside the checkout, and for `.env` files. */
export function liftedPrompts(rules: PermissionRule[], judge: Judge, { home }: Place): Setting[] {
  const setting = ({ scope, file, line, key }: PermissionRule, facts: Facts & { key: string }): Setting => ({
    scope,
    file,
    line,
    ...facts,
    risk: toolOfOurKey(key) ? undefined : facts.risk,
  });
  const atHome = judge('external_directory', join(home, 'any', '*'));
  const folders = rules
    .filter((rule) => rule.effect === 'allow' && toolsNamedBy(rule.key).includes('external_directory'))
    .filter((rule) => judge('external_directory', rule.pattern).effect === 'allow')
    .map((rule) => {
      const risk =
        rule === atHome
          ? "removes OpenCode's prompt for files outside the project, your home folder included"
          : undefined;
      const remedy = rule.key === '*' ? ending(rule, '"external_directory": "ask"') : undefined;
      return setting(rule, {
        kind: 'folder',
        key: 'permission.external_directory',
        value: rule.written ?? '*',
        risk,
        remedy,
      });
    });
  const reader = judge('read', '.env');
  if (reader.effect !== 'allow' || !isFromFile(reader)) return folders;
  const isMeant = reader.pattern.includes('env');
  const risk = isMeant && reader.scope !== 'shared' ? undefined : "removes OpenCode's built-in prompt for .env files";
  const asks = '"*.env": "ask", "*.env.*": "ask"';
  const hasPatterns = reader.key === 'read' && reader.written !== undefined;
  const remedy = hasPatterns ? `Add ${asks} after it.` : ending(reader, `"read": {"*": "allow", ${asks}}`);
  return [
    ...folders,
    setting(reader, {
      kind: 'mode',
      key: 'permission.read',
      value: 'allow',
      looseness: 1,
      risk,
      remedy: isMeant ? undefined : remedy,
    }),
  ];
}
