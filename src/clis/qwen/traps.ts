import { join } from 'node:path';
import { elementsOf, valueAt } from '../../documents/json-value.ts';
import type { Call } from '../../model/call.ts';
import type { Code, Finding } from '../../model/finding.ts';
import { isPlain } from '../../text/glob.ts';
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
    gaps.push([
      'rule-lapses',
      { tool: 'edit', input: example(glob) },
      detail,
      specifier ? `Edit(${specifier})` : 'Edit',
    ]);
  }
  if (isPlain(glob) && place.disk.stat(glob)?.kind === 'folder') {
    const detail = 'In Qwen Code a folder does not cover what is in it.';
    gaps.push(['rule-too-narrow', { tool: kind, input: join(glob, 'x') }, detail, `${name}(${specifier}/**)`]);
  } else if (/^(?:\.\w|\*[^*]|\w+\*)[^/]*$/.test(specifier)) {
    // In a .gitignore, such a name would match at any depth.
    const detail = 'It covers only the start folder, not a copy in a subfolder or a worktree.';
    gaps.push([
      'rule-lapses',
      { tool: kind, input: join('x', example(specifier)) },
      detail,
      `${name}(**/${specifier})`,
    ]);
  }
  return gaps;
}

function pathTraps(config: QwenConfig): Finding[] {
  // Judged by the rules alone, as a loose mode is a finding of its own.
  const plain: QwenConfig = { ...config, mode: { ...config.mode, name: 'default' } };
  const holds = (call: Call, { precedence }: QwenRule): boolean =>
    decide(plain, call).parts.some(({ rule }) => rule && rule.precedence >= precedence);
  return config.rules
    .filter(({ effect, skipped, dead, removesTool }) => effect !== 'allow' && !skipped && !dead && !removesTool)
    .filter(({ tool }) => tool === 'read_file' || tool === 'edit' || tool === 'write_file')
    .flatMap((rule) => {
      const gap = gapsOf(rule, config).find(([, call]) => !holds(call, rule));
      if (!gap) return [];
      const [code, , detail, spelling] = gap;
      return { code, name: rule.text, detail, remedy: `Add ${spelling}.`, file: rule.file, line: rule.line() };
    });
}

function keyTraps({ layers }: QwenConfig): Finding[] {
  const limits = inForceAt(layers, ['tools', 'core']).flatMap(({ value, path, sourceAt }) => {
    const entries = elementsOf(value).map((text) => parseRule(String(text)));
    const index = entries.findIndex(({ tool, specifier }) => tool === SHELL && specifier);
    if (index < 0) return [];
    const { file, line } = sourceAt(index);
    return {
      code: 'not-read' as const,
      name: path.join('.'),
      detail:
        'Qwen Code reads only the names of the tools here, so the commands in parentheses neither limit nor allow anything.',
      remedy: 'Put the commands in permissions.allow, and what must not run in permissions.deny.',
      file,
      line: line(),
    };
  });
  const foreign = layers.flatMap(({ value, file, lineOf, skipped }) =>
    Object.entries({ defaultMode: 'tools.approvalMode', additionalDirectories: 'context.includeDirectories' })
      .filter(([key]) => !skipped && valueAt(value, ['permissions', key]) !== undefined)
      .map(([key, own]) => ({
        code: 'not-read' as const,
        name: `permissions.${key}`,
        detail: "That key is Claude Code's, and Qwen Code ignores it.",
        remedy: `Use ${own}.`,
        file,
        line: lineOf(['permissions', key]),
      })),
  );
  return [...limits, ...foreign];
}

export const traps = (config: QwenConfig): Finding[] => [...pathTraps(config), ...keyTraps(config)];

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
