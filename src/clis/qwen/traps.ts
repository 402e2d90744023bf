import { join } from 'node:path';
import { elementsOf, valueAt } from '../../documents/json-value.ts';
import type { Call } from '../../model/call.ts';
import { type Code, type Finding, findingAt } from '../../model/finding.ts';
import { isPlain } from '../../text/glob.ts';
import { findingOnKey, type Layer } from '../common/settings-file.ts';
import { decide } from './decide.ts';
import { inForceAt } from './layers.ts';
import { alternativesOf, resolvedGlob } from './match/patterns.ts';
import type { QwenConfig } from './read.ts';
import type { QwenRule } from './rules.ts';
import { parseRule, SHELL } from './tools.ts';

/** A call that a path rule seems to cover, and the spelling that does. */
type Gap = [code: Code, call: Call, detail: string, spelling: string];

function gapsOf({ name, tool, specifier }: QwenRule, { place }: QwenConfig): Gap[] {
  const kind = tool === 'read_file' ? 'read' : tool === 'edit' ? 'edit' : 'write';
  const glob = resolvedGlob(specifier || '**', place);
  const example = (pattern: string): string => (alternativesOf(pattern)[0] ?? '').replace(/\*+|\?/g, 'x');
  const gaps: Gap[] = [];
  if (kind === 'write') {
    const detail = 'It covers only the tool that writes a whole file, so the edit tool gets past it.';
    const call: Call = { tool: 'edit', input: example(glob) };
    gaps.push(['rule-lapses', call, detail, specifier ? `Edit(${specifier})` : 'Edit']);
  }
  if (isPlain(glob) && place.disk.stat(glob)?.kind === 'folder') {
    const detail = 'In Qwen Code a folder does not cover what is in it.';
    gaps.push(['rule-too-narrow', { tool: kind, input: join(glob, 'x') }, detail, `${name}(${specifier}/**)`]);
  } else if (/^(?:\.\w|\*[^*]|\w+\*)[^/]*$/.test(specifier)) {
    // In a .gitignore, such a name would match at any depth.
    const detail = 'It covers only the start folder, not a copy in a subfolder or a worktree.';
    const call: Call = { tool: kind, input: join('x', example(specifier)) };
    gaps.push(['rule-lapses', call, detail, `${name}(**/${specifier})`]);
  }
  return gaps;
}

function pathTraps(config: QwenConfig): Finding[] {
  // Judged by the rules alone, as a loose mode is a finding of its own.
  const plain: QwenConfig = { ...config, mode: { ...config.mode, name: 'default' } };
  const holds = (call: Call, { precedence }: QwenRule): boolean =>
    decide(plain, call).parts.some(({ rule }) => rule && rule.precedence >= precedence);
  return config.rules
    .filter(({ effect, skipped, removesTool }) => effect !== 'allow' && !skipped && !removesTool)
    .filter(({ tool }) => tool === 'read_file' || tool === 'edit' || tool === 'write_file')
    .flatMap((rule) => {
      const gap = gapsOf(rule, config).find(([, call]) => !holds(call, rule));
      if (!gap || rule.dead) return [];
      const [code, , detail, spelling] = gap;
      return findingAt(rule, code, detail, `Add ${spelling}.`);
    });
}

const commandsInCore = ({ layers }: QwenConfig): Finding[] =>
  inForceAt(layers, ['tools', 'core']).flatMap(({ value, path, layer }) => {
    const entries = elementsOf(value).map((text) => parseRule(String(text)));
    const index = entries.findIndex(({ tool, specifier }) => tool === SHELL && specifier);
    const detail =
      'Qwen Code reads only the names of the tools here, so the commands in parentheses neither limit nor allow anything.';
    const remedy = 'Put the commands in permissions.allow, and what must not run in permissions.deny.';
    return index < 0
      ? []
      : { ...findingOnKey(layer, [...path, index], 'not-read', detail, remedy), name: path.join('.') };
  });

/** Under `permissions`, with the keys that Qwen Code has for them. */
const CLAUDE_KEYS = { defaultMode: 'tools.approvalMode', additionalDirectories: 'context.includeDirectories' };

const claudeKeys = (layer: Layer): Finding[] =>
  Object.entries(CLAUDE_KEYS).flatMap(([key, own]) => {
    const path = ['permissions', key];
    if (layer.skipped || valueAt(layer.value, path) === undefined) return [];
    return findingOnKey(layer, path, 'not-read', "That key is Claude Code's, and Qwen Code ignores it.", `Use ${own}.`);
  });

export const traps = (config: QwenConfig): Finding[] => [
  ...pathTraps(config),
  ...commandsInCore(config),
  ...config.layers.flatMap(claudeKeys),
];

export function hints(config: QwenConfig, call: Call): string[] {
  const allows = call.tool === 'shell' ? decide(config, call).parts.filter(({ rule }) => rule?.effect === 'allow') : [];
  if (allows.length === 0) return [];
  const keepsShell = config.rules.some(
    ({ effect, tool, name, skipped }) => effect === 'allow' && tool === SHELL && name !== 'Bash' && !skipped,
  );
  return [
    ...(/\$\(|`/.test(call.input)
      ? ['Qwen Code does not look inside $(...) or backticks in a command that a rule allows.']
      : []),
    ...(keepsShell || config.mode.name === 'yolo'
      ? []
      : [`A headless run (-p) has no shell tool, unless an allow is spelled ${SHELL}(...) in place of Bash(...).`]),
  ];
}
