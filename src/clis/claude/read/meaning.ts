import type { NativeRule } from '../../../model/config.ts';
import type { Place } from '../../../model/place.ts';
import type { Anchor, Rule } from '../../../model/rule.ts';
import { globQuote } from '../../../text/quote.ts';
import type { WrittenRule } from '../dead/target.ts';
import { commandPattern } from '../match/command-pattern.ts';
import { hostPattern } from '../match/host-pattern.ts';
import { pathSegments, posixPath } from '../match/path-pattern.ts';
import { type ParsedRule, testsParameter } from '../rule.ts';

type Folders = Pick<Place, 'root' | 'checkout' | 'home'>;

/** `partial` as in `NativeRule`. */
type Reach = Pick<Rule, 'tool' | 'pattern' | 'anchor'> & { partial?: boolean };

const WHOLE_TOOLS = new Map<string, Reach>([
  ['Bash', { tool: 'shell', pattern: '' }],
  ['Read', { tool: 'read', pattern: '' }],
  ['WebFetch', { tool: 'fetch', pattern: '' }],
  // Neither covers the other.
  ['Edit', { tool: 'edit', pattern: '', partial: true }],
  ['Write', { tool: 'edit', pattern: '', partial: true }],
]);

const hasStar = (text: string): boolean => text.includes('*');

function commandReach(specifier: string): Reach {
  const { kind, pieces } = commandPattern(specifier);
  const pattern = kind === 'wildcard' ? pieces.join('*') : `${pieces[0]}${kind === 'prefix' ? ' *' : ''}`;
  // A neutral pattern has no way to say a literal star.
  return { tool: 'shell', pattern: /^\*+$/.test(pattern) ? '' : pattern, partial: pieces.some(hasStar) };
}

function pathReach(
  tool: 'edit' | 'read',
  specifier: string,
  { list, layer }: WrittenRule,
  place: Folders,
): Reach | undefined {
  const { start, segments, foldersOnly, wholeFolder } = pathSegments(specifier, list);
  if (start === '!') return undefined;
  const glob = (foldersOnly || wholeFolder ? segments.concat('**') : segments).join('/');
  const at = (anchor: Anchor, pattern: string): Reach => ({
    tool,
    pattern,
    anchor: anchor === 'root' ? undefined : anchor,
  });
  if (start === '~/') return at('home', glob);
  if (start !== '//' && (start !== '/' || layer.scope !== 'user')) return at('start', glob);
  const spell = (folder: string): string => `${globQuote(posixPath(folder))}/`.replace(/^\/+/, '');
  const path = (start === '/' ? spell(layer.anchor) : '') + glob;
  // Seen from a linked worktree, a path in the main checkout is no path of this one.
  const folders = { root: place.root === place.checkout ? place.root : undefined, home: place.home };
  for (const anchor of ['root', 'home'] as const) {
    const base = spell(folders[anchor] ?? '');
    if (base && path.startsWith(base)) return at(anchor, path.slice(base.length));
  }
  return at('disk', path);
}

function hostReach(specifier: string): Reach | undefined {
  const host = hostPattern(specifier).join('.');
  if (host === '*') return { tool: 'fetch', pattern: '' };
  return host.replace(/^\*\./, '').includes('*') ? undefined : { tool: 'fetch', pattern: host };
}

function mcpReach({ tool, specifier }: ParsedRule): Reach | undefined {
  const pattern = tool.slice('mcp__'.length).replace(/(?:^|__)\*$/, '');
  if (!pattern.includes('*')) return { tool: 'mcp', pattern, partial: specifier !== undefined };
  const [server = ''] = pattern.split('__');
  return server.includes('*') ? undefined : { tool: 'mcp', pattern: server, partial: true };
}

function reachOf(rule: WrittenRule, parsed: ParsedRule, place: Folders): Reach | undefined {
  const { tool, specifier } = parsed;
  if (tool.startsWith('mcp__')) return mcpReach(parsed);
  if (specifier === undefined) {
    const reach = WHOLE_TOOLS.get(tool);
    // Allowing `Edit(*)` stops at the working folders, and allowing `Edit` does not.
    const isBounded = rule.list === 'allow' && rule.text !== tool && /^(?:edit|read)$/.test(reach?.tool ?? '');
    return reach && isBounded ? { ...reach, pattern: '**', anchor: 'start' } : reach;
  }
  if (testsParameter(parsed, rule.list)) return undefined;
  if (tool === 'Bash') return commandReach(specifier);
  if (tool === 'WebFetch') return hostReach(specifier);
  if (tool === 'Edit' || tool === 'Read') return pathReach(tool === 'Edit' ? 'edit' : 'read', specifier, rule, place);
  return undefined;
}

/** What a well-formed rule matches, in neutral terms. */
export function meaningOf(
  rule: WrittenRule,
  parsed: ParsedRule,
  place: Folders,
): Pick<NativeRule, 'meaning' | 'partial'> {
  const effect = rule.list;
  if (rule.text === '*') {
    return {
      meaning: (['shell', 'edit', 'read', 'fetch', 'mcp'] as const).map((tool) => ({ effect, tool, pattern: '' })),
    };
  }
  const reach = reachOf(rule, parsed, place);
  if (!reach) return { meaning: [{ effect, tool: 'native', cli: 'claude', pattern: rule.text }] };
  const { tool, pattern, anchor, partial } = reach;
  return {
    meaning: [anchor ? { effect, tool, pattern, anchor } : { effect, tool, pattern }],
    partial: partial || undefined,
  };
}
