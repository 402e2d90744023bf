import { membersOf, stringsIn, valueAt } from '../../documents/json-value.ts';
import type { NativeRule, Skipped } from '../../model/config.ts';
import type { Effect } from '../../model/rule.ts';
import { type Layer, sourceIn } from '../common/settings-file.ts';
import { type Condition, type LoadedRule, MODES_BUT_PLAN, TIERS } from './config.ts';
import { replacement } from './files.ts';
import { meaningOf } from './meaning.ts';
import { BAD_PREFIX, isBadPrefix, mendPrefix, whyNoTool } from './table-rules.ts';
import { CLASS_NAMES, mcpToolName, meantTool, SHELL, TOOLS } from './tools.ts';

interface List {
  effect: Effect;
  level: number;
  /** What its elements are. Only `commands` may have an argument: `run_shell_command(git status)`. */
  holds: 'commands' | 'tools' | 'servers';
  modes?: string[];
}

/** An excluded tool is never offered to the model, so no rule can bring it back. */
const REMOVED = 9000;

const LISTS = {
  'mcp.excluded': { effect: 'deny', level: REMOVED, holds: 'servers' },
  'tools.exclude': { effect: 'deny', level: REMOVED, holds: 'tools' },
  'tools.confirmationRequired': { effect: 'ask', level: TIERS.user + 350, holds: 'tools' },
  'tools.allowed': { effect: 'allow', level: TIERS.user + 300, holds: 'commands' },
  'tools.core': { effect: 'allow', level: TIERS.user + 250, holds: 'commands', modes: MODES_BUT_PLAN },
  'mcp.allowed': { effect: 'allow', level: TIERS.user + 100, holds: 'servers', modes: MODES_BUT_PLAN },
} satisfies Record<string, List>;
type Key = keyof typeof LISTS;

/** Lists that Gemini CLI does not read, with the ones that it does: its own older keys, then Claude Code's. */
const UNREAD: Record<string, Key> = {
  excludeTools: 'tools.exclude',
  allowedTools: 'tools.allowed',
  coreTools: 'tools.core',
  excludeMCPServers: 'mcp.excluded',
  allowMCPServers: 'mcp.allowed',
  'permissions.allow': 'tools.allowed',
  'permissions.ask': 'tools.confirmationRequired',
  'permissions.deny': 'tools.exclude',
};

const splitEntry = (entry: string): [tool: string, argument?: string] => {
  const [, tool = entry, argument] = /^([\w-]+)\((.*)\)$/.exec(entry) ?? [];
  return [tool, argument];
};

function conditionOf(key: Key, entry: string): Condition {
  const { holds, modes }: List = LISTS[key];
  if (holds === 'servers') return { tools: [mcpToolName(entry, '*')], server: entry, modes };
  const [named, argument] = holds === 'commands' ? splitEntry(entry) : [entry];
  const takesClass = key === 'tools.exclude' || named === TOOLS.shell.className;
  const tool = (takesClass && CLASS_NAMES.get(named)) || named;
  return { tools: [tool], prefix: tool === SHELL ? argument : undefined, modes };
}

/** Why an element matches nothing, and what it meant. */
function deadOf(key: Key, entry: string, { tools: [name = ''], prefix }: Condition): NativeRule['dead'] {
  const why =
    whyNoTool(name) ?? (prefix !== undefined && (prefix === '' || isBadPrefix(prefix)) ? BAD_PREFIX : undefined);
  if (!why) return undefined;
  const { effect, holds } = LISTS[key];
  const [named, argument] = splitEntry(entry);
  const tool = meantTool(named) ?? named;
  if (whyNoTool(tool) || (argument !== undefined && tool !== SHELL)) return { why };
  const command = mendPrefix(argument ?? '') || undefined;
  const { meaning: meant } = meaningOf(effect, { tools: [tool], prefix: command });
  const table = `a [[rule]] with commandPrefix = ${JSON.stringify(command)}, in a file that policyPaths names`;
  return {
    why,
    meant,
    spellings: [command === undefined ? tool : holds === 'commands' ? `${tool}(${command})` : table],
  };
}

/** A built-in tool that `tools.core` leaves out is never offered to the model. */
function notCore({ value }: Layer, { tools: [name] }: Condition): Skipped | undefined {
  const core = valueAt(value, ['tools', 'core']);
  const kept = stringsIn(core).map((entry) => CLASS_NAMES.get(splitEntry(entry)[0]) ?? splitEntry(entry)[0]);
  const isLeftOut =
    Array.isArray(core) && [...CLASS_NAMES.values()].some((tool) => tool === name && !kept.includes(tool));
  return isLeftOut ? { cause: 'overruled', why: 'tools.core leaves this tool out' } : undefined;
}

function rulesOfList(
  layer: Layer,
  written: string,
  key: Key,
  skipped: Skipped | undefined,
  servers: string[],
): LoadedRule[] {
  const { file, scope, value, lineOf } = layer;
  const path = written.split('.');
  const entries = valueAt(value, path);
  if (!Array.isArray(entries)) return [];
  const { effect, level, modes }: List = LISTS[key];
  const rules = entries.flatMap((entry, index): LoadedRule[] => {
    if (typeof entry !== 'string') return [];
    const condition = conditionOf(key, entry);
    const dead = deadOf(key, entry, condition);
    // Taking out the last command of such a list would lift its deny of all others.
    const address =
      dead && condition.prefix !== undefined ? undefined : { kind: 'element' as const, path, value: entry, index };
    const reason = skipped?.cause === 'unread' || key !== 'tools.allowed' ? undefined : notCore(layer, condition);
    const source = { file, scope, skipped: reason ?? skipped, line: () => lineOf([...path, index]) };
    // Under a key that is not read, the key is the fault.
    const sense = !dead
      ? meaningOf(effect, condition, undefined, servers)
      : written === key
        ? { meaning: [], dead }
        : { meaning: dead.meant ?? [] };
    return [{ ...source, effect, text: entry, level, condition, address, ...sense }];
  });
  // Both lists of allows deny what they leave out, just below their own level.
  const narrows = key === 'tools.allowed' && rules.some(({ condition }) => condition.prefix !== undefined);
  if (written !== key || (key !== 'tools.core' && !narrows)) return rules;
  const condition = { tools: [narrows ? SHELL : '*'], modes };
  const text = `every ${narrows ? 'command' : 'tool'} that ${key} leaves out`;
  const rest = { file, scope, skipped, line: () => lineOf(path), text, condition, level: level - 10 };
  return [...rules, { ...rest, effect: 'deny', ...meaningOf('deny', condition) }];
}

function trustedServers(layer: Layer, layers: Layer[]): LoadedRule[] {
  const { value } = layer;
  return membersOf(valueAt(value, ['mcpServers'])).flatMap(([server]): LoadedRule[] => {
    const path = ['mcpServers', server, 'trust'];
    if (!valueAt(value, path)) return [];
    const condition = { tools: [mcpToolName(server, '*')], server, modes: MODES_BUT_PLAN };
    const source = sourceIn(layer, path, replacement(layer, layers, path.slice(0, 2)));
    return [
      {
        ...source,
        effect: 'allow',
        text: path.join('.'),
        condition,
        level: TIERS.user + 200,
        ...meaningOf('allow', condition),
      },
    ];
  });
}

/** How to put a list in force that stands under another key. Its elements may not work under the right one either. */
export function moving({ value }: Layer, written: string, key: Key): string {
  const entries = stringsIn(valueAt(value, written.split('.')));
  const isDead = (entry: string): boolean => deadOf(key, entry, conditionOf(key, entry)) !== undefined;
  // Under tools.allowed, one command would deny all the others.
  const fits = (entry: string): boolean => !isDead(entry) && (key !== 'tools.allowed' || !entry.includes('('));
  return entries.every(fits)
    ? `Move the list to ${key}.`
    : 'Remove that key, and write each rule as a [[rule]] in a file that policyPaths names.';
}

/** The rules that Gemini CLI makes of its settings. Of all these lists, only `tools.exclude` adds up over the layers. */
export const settingsRules = (layers: Layer[], servers: string[]): LoadedRule[] =>
  layers.flatMap((layer) => [
    ...(Object.keys(LISTS) as Key[]).flatMap((key) => {
      const replaced = key === 'tools.exclude' ? undefined : replacement(layer, layers, key.split('.'));
      return rulesOfList(layer, key, key, layer.skipped ?? replaced, servers);
    }),
    ...trustedServers(layer, layers),
    ...Object.entries(UNREAD).flatMap(([written, key]) => {
      const why = `Gemini CLI does not read ${written}; its own key is ${key}`;
      return rulesOfList(layer, written, key, { cause: 'unread', why, remedy: moving(layer, written, key) }, servers);
    }),
  ]);
