import { join } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import { valueAt } from '../../documents/json-value.ts';
import type { Setting } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { digest } from '../../text/digest.ts';
import { shellQuote } from '../../text/quote.ts';
import { optionsOf, STEERS } from '../common/declared-programs.ts';
import { elementsOf, type Layer, membersOf, sourceIn } from '../common/layer.ts';
import { stringsIn } from '../common/settings-file.ts';
import type { Location } from './config.ts';
import { isWritten, type Judge } from './judge.ts';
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

export function* settingsIn(layer: Layer): Generator<Setting> {
  const at = (...path: string[]): Json | undefined => valueAt(layer.value, path);
  function* text(
    kind: Setting['kind'],
    path: string[],
    value = at(...path),
    more?: Partial<Setting>,
  ): Generator<Setting> {
    if (typeof value === 'string') yield { ...sourceIn(layer, path), kind, key: path.join('.'), value, ...more };
  }
  for (const path of [['mcp'], ['mcp', 'servers'], ['formatter'], ['lsp']]) {
    for (const [name, entry] of membersOf(at(...path))) {
      yield* text(path[0] === 'mcp' ? 'mcp-server' : 'program', [...path, name], commandOf(entry) ?? null, {
        options: optionsOf(entry),
      });
    }
  }
  for (const [index, plugin] of elementsOf(at('plugin')).entries()) {
    yield* text('program', ['plugin'], stringsIn(plugin)[0] ?? null, sourceIn(layer, ['plugin', index]));
  }
  for (const [name] of membersOf(at('provider'))) {
    for (const path of [
      ['provider', name, 'options', 'baseURL'],
      ['provider', name, 'api'],
    ]) {
      const risk = redirects(name, String(at(...path)))
        ? `sends your ${name} key and your code to another address`
        : undefined;
      yield* text('api-address', path, at(...path), { risk });
    }
    if (!String(at('provider', name, 'npm')).startsWith('@ai-sdk/')) yield* text('program', ['provider', name, 'npm']);
  }
  for (const [name, reference] of membersOf(at('references'))) {
    yield* text(
      'folder',
      ['references', name],
      valueAt(reference, ['path']) ?? valueAt(reference, ['repository']) ?? reference,
    );
  }
  yield* text('program', ['shell']);
  yield* text('api-address', ['enterprise', 'url']);
  yield* text('mode', ['default_agent'], at('default_agent'), { looseness: at('default_agent') === 'plan' ? -1 : 0 });
  if (at('share') === 'auto' || at('autoshare') === true) {
    yield* text('api-address', [at('share') ? 'share' : 'autoshare'], 'auto', {
      risk: 'publishes every conversation at a link that anyone can open',
    });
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

/** The built-in prompts that the rules lift: for folders outside the checkout, and for `.env` files. */
export function liftedPrompts(rules: PermissionRule[], judge: Judge, { home }: Place): Setting[] {
  const setting = (
    { scope, file, line, key }: PermissionRule,
    rest: Pick<Setting, 'kind' | 'key' | 'value' | 'risk'>,
  ): Setting => ({
    ...{ scope, file, line, ...rest },
    ...(toolOfOurKey(key) && { risk: undefined }),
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
      return setting(rule, { kind: 'folder', key: 'permission.external_directory', value: rule.written ?? '*', risk });
    });
  const reader = judge('read', '.env');
  if (reader.effect !== 'allow' || !isWritten(reader)) return folders;
  const risk = reader.pattern.includes('env')
    ? undefined
    : `removes OpenCode's built-in prompt for .env files. To keep it, add "*.env": "ask" and "*.env.*": "ask" after it`;
  return [
    ...folders,
    { ...setting(reader, { kind: 'mode', key: 'permission.read', value: 'allow', risk }), looseness: 1 },
  ];
}
