import { elementsOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { NativeRule, Skipped, Source } from '../../model/config.ts';
import type { Json } from '../../model/entry.ts';
import type { Place } from '../../model/place.ts';
import { EFFECTS, type Effect, type Rule } from '../../model/rule.ts';
import type { Meaning } from '../common/meaning.ts';
import { type Layer, sourceIn } from '../common/settings-file.ts';
import { patternOf } from './match/commands.ts';
import { parseUrlPattern } from './match/urls.ts';
import { type CopilotFiles, keyIn } from './read-files.ts';

export interface CopilotRule extends NativeRule {
  kind: 'command' | 'url' | 'write' | 'read' | 'mcp' | 'other';
  /** The command, URL pattern or `server__tool`. */
  target: string;
}

type Kind = CopilotRule['kind'];

function meaningOf(effect: Effect, kind: Kind, target: string): Meaning {
  const of = (tool: Rule['tool'], pattern: string): Rule[] => [{ effect, tool, pattern }];
  if (kind === 'command') {
    const pattern = patternOf(target);
    const why = 'Copilot approves a program by its name, and only git, npm and their kin by one subcommand';
    return pattern ? { meaning: of('shell', pattern) } : { meaning: [], dead: { why } };
  }
  if (kind === 'write') return { meaning: [{ effect, tool: 'edit', pattern: '**', anchor: 'start' }] };
  if (kind === 'read') return { meaning: [{ effect, tool: 'read', pattern: '**', anchor: 'start' }] };
  if (kind === 'mcp') return { meaning: of('mcp', target) };
  if (kind === 'other') return { meaning: [{ effect, tool: 'native', pattern: target, cli: 'copilot' }] };
  const { host, path, scheme, port } = parseUrlPattern(target);
  return {
    meaning: (host === '*' ? [''] : [...new Set([host, host.replace(/^\*\./, '')])]).flatMap((it) => of('fetch', it)),
    partial: path !== '' || port !== '' || scheme !== 'https',
  };
}

const ruleOf = (source: Source, effect: Effect, kind: Kind, target: string, text: string): CopilotRule => ({
  ...source,
  ...meaningOf(effect, kind, target),
  effect,
  kind,
  target,
  text,
  precedence: EFFECTS.indexOf(effect),
});

function listed(layer: Layer, path: string[], effect: Effect, kind: Kind, reason?: Skipped): CopilotRule[] {
  return elementsOf(valueAt(layer.value, path)).flatMap((value, index) => {
    if (typeof value !== 'string') return [];
    const text = kind === 'url' ? `url(${value})` : value;
    const rule = ruleOf(sourceIn(layer, [...path, index], reason), effect, kind, value, text);
    return { ...rule, address: { kind: 'element' as const, path, value, index } };
  });
}

/** Where the approvals for this repository stand. Its worktrees share them. */
export const locationOf = ({ root, cwd }: Place): string[] => ['locations', root ?? cwd];

function approved(approval: Json, source: Source): CopilotRule[] {
  const [kind = '', server, tool] = ['kind', 'serverName', 'toolName'].map(
    (key) => stringsIn(valueAt(approval, [key]))[0],
  );
  const allow = (as: Kind, target: string, text: string): CopilotRule => ruleOf(source, 'allow', as, target, text);
  if (kind === 'commands')
    return stringsIn(valueAt(approval, ['commandIdentifiers'])).map((name) => allow('command', name, `shell(${name})`));
  if (kind === 'write' || kind === 'read') return [allow(kind, '', kind)];
  if (kind === 'mcp' && server)
    return [tool ? allow('mcp', `${server}__${tool}`, `${server}(${tool})`) : allow('mcp', server, server)];
  const text = [kind, server, tool].filter(Boolean).join(' ');
  return [allow('other', text, text)];
}

const NO_RULES: Skipped = {
  cause: 'unread',
  why: 'Copilot reads no permissions from a settings file',
  remedy: 'Remove them, and apply the asks and denies with `git setup-cli copilot --ask RULE --deny RULE`.',
};
const USER_ONLY: Skipped = {
  cause: 'unread',
  why: "Copilot takes allowedUrls only from the user's settings",
  remedy: 'Move it to your own ~/.copilot/settings.json, or remove it.',
};

export function rulesOf({ settings, approvals }: CopilotFiles, place: Place): CopilotRule[] {
  const path = [...locationOf(place), 'tool_approvals'];
  return [
    ...settings.flatMap((layer) => [
      ...listed(layer, [keyIn(layer, 'allowedUrls')], 'allow', 'url', layer.scope === 'user' ? undefined : USER_ONLY),
      ...listed(layer, [keyIn(layer, 'deniedUrls')], 'deny', 'url'),
      ...EFFECTS.flatMap((effect) =>
        listed(layer, ['permissions', effect], effect, 'other').map((rule) => ({ ...rule, skipped: NO_RULES })),
      ),
    ]),
    ...approvals.flatMap((layer) =>
      elementsOf(valueAt(layer.value, path)).flatMap((it, index) => approved(it, sourceIn(layer, [...path, index]))),
    ),
  ];
}
