import { join } from 'node:path';
import { joined } from '../../basics/collections.ts';
import { unlessRefused } from '../../basics/errors.ts';
import { once } from '../../basics/remembering.ts';
import { stringsIn, valueAt } from '../../documents/json-value.ts';
import type { Code, Finding } from '../../model/finding.ts';
import type { Snapshot } from '../../model/place.ts';
import { globQuote } from '../../text/quote.ts';
import { findingOnKey } from '../common/settings-file.ts';
import { type ClaudeLayer, ignoresMode, inForce, isProject, type LayerRule, lineOfRule } from './layers.ts';
import { sandboxIsOn } from './match/bash/sandbox.ts';
import { posixPath } from './match/path-pattern.ts';
import type { ClaudeConfig } from './read/index.ts';
import { formatRule, parseRule } from './rule.ts';
import { bindsInSandbox } from './write/paths.ts';

function ignoredMode(layer: ClaudeLayer): Finding[] {
  const { value } = layer;
  const found = (path: string[], detail: string, remedy: string): Finding[] => [
    { ...findingOnKey(layer, path, 'risky-mode', detail, remedy), name: `defaultMode: ${valueAt(value, path)}` },
  ];
  const path = ['permissions', 'defaultMode'];
  const mode = valueAt(value, path);
  if (mode === undefined && typeof valueAt(value, ['defaultMode']) === 'string') {
    return found(['defaultMode'], 'It has no effect outside "permissions".', 'Remove the key, or move it there.');
  }
  if (!ignoresMode(layer, mode)) return [];
  const remedy = `Remove the key. For one run, use \`git setup-cli run claude --mode ${mode}\`.`;
  return found(path, "Claude Code ignores this mode in a project's settings.", remedy);
}

function bareExclusions(layer: ClaudeLayer): Finding[] {
  const path = ['sandbox', 'excludedCommands'];
  const names = stringsIn(valueAt(layer.value, path));
  return names.flatMap((name, index) => {
    if (!/^[\w.-]+$/.test(name) || names.some((other) => other.replace(/[ :]?\*$/, '*') === `${name}*`)) return [];
    const detail = `It matches only \`${name}\` with no argument, so every other use stays in the sandbox.`;
    const remedy = `Write "${name} *" to run it outside the sandbox, or remove it.`;
    const finding = findingOnKey(layer, [...path, index], 'rule-too-narrow', detail, remedy);
    return { ...finding, name: `excludedCommands: ${name}` };
  });
}

type Trap = [code: Code, detail: string, remedy: string];

const RUNS_ANY_CODE =
  /^(?:\*|(?:Invoke-Expression|iex|Invoke-Command|icm|Start-Process|saps|pwsh|powershell|cmd|&|python3?|node)(?:\.exe)?(?: [-/]\w+)?[ :]?\*)$/i;

/** Its rules have no neutral meaning, so the neutral checks pass them by. */
function powerShellGrant(specifier = '*'): Trap | undefined {
  const remedy = 'Allow the commands that you need by name, and remove it.';
  if (specifier === '*') return ['destructive-grant', 'It allows every PowerShell command, removals included.', remedy];
  if (/^(?:Remove-Item|rm|del|ri|rd|rmdir)(?: -\w+)*[ :]?\*$/i.test(specifier))
    return ['destructive-grant', 'It allows removing any file.', remedy];
  return RUNS_ANY_CODE.test(specifier) ? ['blanket-grant', 'It runs any code.', remedy] : undefined;
}

/** An ask or deny on `/x`, which starts at the start folder, or in the user's file beside that file. */
function oneSlash(rule: LayerRule, tool: 'Edit' | 'Read', path: string, config: ClaudeConfig): Trap | undefined {
  const { cwd, checkout = cwd, disk } = config.place;
  const [, top = '', ...below] = path.split('/');
  if (!isProject(rule.layer)) {
    if (rule.layer.scope !== 'user' || top !== '**') return undefined;
    return [
      'rule-lapses',
      "One slash starts at the settings file's folder, so it holds only there.",
      `Write it as ${formatRule(tool, `/${path}`)}.`,
    ];
  }
  const isPlain = !/[*?[\\]/.test(top);
  if (cwd !== checkout && !rule.layer.file.startsWith(join(cwd, '.claude'))) {
    const fixed = formatRule(tool, `/${globQuote(posixPath(checkout))}${path}`);
    const sample = join(checkout, path.replace(/\*+|\?/g, 'x'));
    const holds = (['deny', rule.list] as const).some(
      (list) => config.context.rules.path(list, tool, sample).length > 0,
    );
    if (!holds)
      return [
        'rule-lapses',
        'One slash starts where Claude Code does, so from this subfolder it names another path.',
        `Add ${fixed}.`,
      ];
  }
  // A dot name, or a folder that git ignores, is often absent from a fresh clone.
  if (
    !isPlain ||
    top.startsWith('.') ||
    below.length === 0 ||
    [cwd, checkout].some((folder) => disk.stat(join(folder, top)))
  )
    return undefined;
  const ignored = String(unlessRefused(() => disk.read(join(checkout, '.gitignore'))) ?? '').split(/\r?\n/);
  if (ignored.some((line) => line.split('/').find((name) => name && name !== '**') === top)) return undefined;
  const remedy = `If you meant /${top} on the disk, write it as ${formatRule(tool, `/${path}`)}.`;
  return ['rule-lapses', `One slash starts at the project folder, which has no ${top}.`, remedy];
}

/** The name that a path rule ends in: `.env` for `//srv/app/**` + `/.env`. */
const lastName = (path: string): string =>
  path
    .replace(/\/\*\*$/, '')
    .split('/')
    .at(-1) ?? '';

function ruleTraps(config: ClaudeConfig, { record, userRecord }: Snapshot): Finding[] {
  const ours = once(
    () => new Set([...record.entries, ...userRecord.entries].map(({ path, value }) => `${path[1]} ${value}`)),
  );
  const rules = joined(config.layers.map((layer) => layer.rules))
    .filter(({ list, text }) => (list === 'allow' ? /^PowerShell\b/ : /^(?:Edit|Read)\b/).test(text))
    .filter((rule) => !config.nativeOf(rule).dead)
    .map((rule) => Object.assign(parseRule(rule.text, rule.list), { rule }));
  const bound = once(
    () =>
      new Set(
        rules.flatMap(({ rule, tool, specifier }) =>
          rule.list === 'deny' && specifier && bindsInSandbox(tool, specifier) ? `${tool} ${lastName(specifier)}` : [],
        ),
      ),
  );
  const inSandbox = sandboxIsOn(config.layers) && config.place.platform === 'linux';

  function trapOf({ rule, tool, specifier }: (typeof rules)[number]): Trap | undefined {
    if (rule.layer.problem) return undefined;
    if (tool === 'PowerShell') return powerShellGrant(specifier);
    if (!inForce(rule) || !specifier || (tool !== 'Edit' && tool !== 'Read')) return undefined;
    const lapse = /^\/[^/]/.test(specifier) ? oneSlash(rule, tool, specifier, config) : undefined;
    if (
      lapse ||
      !inSandbox ||
      rule.list !== 'deny' ||
      specifier.startsWith('!') ||
      bound().has(`${tool} ${lastName(specifier)}`)
    )
      return lapse;
    const remedy =
      tool === 'Read'
        ? `Add ${formatRule(tool, specifier.replace(/^\/\/(?:\*\*\/)?/, '**/'))}.`
        : 'Add a deny for each path by name, with no wildcard but a final /**.';
    return [
      'rule-lapses',
      `The sandbox ignores this form, so a program in it can still ${tool === 'Read' ? 'read' : 'write'} these files.`,
      remedy,
    ];
  }
  return rules.flatMap((parsed) => {
    const trap = trapOf(parsed);
    const { rule } = parsed;
    if (!trap || ours().has(`${rule.list} ${rule.text}`)) return [];
    const [code, detail, remedy] = trap;
    return { code, name: rule.text, detail, remedy, file: rule.layer.file, line: lineOfRule(rule) };
  });
}

export const traps = (config: ClaudeConfig, snapshot: Snapshot): Finding[] => [
  ...config.layers.flatMap((layer) => [...ignoredMode(layer), ...bareExclusions(layer)]),
  ...ruleTraps(config, snapshot),
];
