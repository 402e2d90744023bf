import { dirname, join, parse, relative } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import { parseCommandLine, type SimpleCommand } from '../../engine/shell/parse.ts';
import type { Word } from '../../engine/shell/word.ts';
import type { Call, Decision, PartDecision } from '../../model/call.ts';
import type { Place } from '../../model/place.ts';
import { absolute, within } from '../../text/path.ts';
import { decisionOf } from '../common/verdicts.ts';
import { isFromFile } from './judge.ts';
import type { OpenCodeConfig } from './read.ts';

/** `shown` is the part of the call that `text` stands for. */
function judged({ judge, agent }: OpenCodeConfig, permission: string, text: string, shown = text): PartDecision {
  const rule = judge(permission, text);
  const { effect: verdict } = rule;
  const isOutside = permission === 'external_directory';
  if (isFromFile(rule)) {
    const reason = `${isOutside ? 'it is outside the project, and ' : ''}this is the last rule that matches`;
    return { text: shown, verdict, rule, reason };
  }
  const reasons = {
    allow: 'no rule names it, and OpenCode then runs it',
    ask: isOutside ? 'OpenCode asks before it leaves the project' : 'OpenCode asks before it reads a .env file',
    deny: `the ${agent} agent does not edit`,
  };
  return { text: shown, verdict, reason: reasons[verdict] };
}

/** Links are not followed. `isTarget` is whether the call can act on a folder itself. */
function outside(config: OpenCodeConfig, path: string, shown: string, isTarget: boolean): PartDecision[] {
  const { cwd, checkout = cwd, disk } = config.place;
  if (within(checkout, path) !== undefined) return [];
  const isFolder = isTarget && unlessRefused(() => disk.stat(disk.realpath(path) ?? path))?.kind === 'folder';
  const part = judged(config, 'external_directory', join(isFolder ? path : dirname(path), '*'), shown);
  return part.verdict === 'allow' ? [] : [part];
}

const MOVES = ['cd', 'chdir', 'popd', 'pushd'];
/** The only commands whose paths it looks at. */
const TAKES_PATHS = new Set([...MOVES, 'rm', 'cp', 'mv', 'mkdir', 'touch', 'chmod', 'chown', 'cat']);
/** It checks no change of folder, and its parser takes the rest for declarations and tests, not commands. */
const UNCHECKED = new Set([
  ...MOVES,
  'export',
  'declare',
  'typeset',
  'readonly',
  'local',
  'unset',
  'unsetenv',
  '[',
  '[[',
]);

/** An argument as a path, up to its first glob character. Only quotes around the whole word are taken off. */
function pathIn({ text }: Word, { cwd, home }: Place): string[] {
  const name = text.replace(/^(["'])(.*)\1$/s, '$2').replace(/[?*[].*/s, '');
  return text.startsWith('-') || name === '' || /^\(|[$`]/.test(name) ? [] : [absolute(name, cwd, home)];
}

/** The text that rules see. A redirect after `a && b` or `a | b` belongs to the whole list, and so is left out. */
function matchedText({ text, words, assignments, redirects, after }: SimpleCommand): string {
  const body = redirects.find(({ operator }) => operator === '<<' || operator === '<<-')?.target.text;
  if (after === undefined)
    return body === undefined ? text : `${text}\n${body}${/<<-?\s*["'\\]?(\w*)/.exec(text)?.[1]}`;
  if (redirects.every(({ operator }) => operator === '<<<')) return text;
  let end = text.indexOf(words[0]?.text ?? '', assignments.length > 0 ? text.indexOf('=') : 0);
  for (const word of words) {
    const rest = text.slice(end);
    const gap = /^(?:\s|\\\n)*/.exec(rest)?.[0].length ?? 0;
    if (!rest.startsWith(word.text, gap) || /^\d+[<>]/.test(rest.slice(gap))) break;
    end += gap + word.text.length;
  }
  return text.slice(0, end);
}

function shell(config: OpenCodeConfig, input: string): PartDecision[] {
  const parts = parseCommandLine(input).commands.flatMap((command) => {
    const [{ text: program = '' } = {}, ...args] = command.words;
    const paths = TAKES_PATHS.has(program) ? args.flatMap((word) => pathIn(word, config.place)) : [];
    const leaves = paths.flatMap((path) => outside(config, path, command.text, true));
    return program === '' || UNCHECKED.has(program)
      ? leaves
      : [...leaves, judged(config, 'bash', matchedText(command), command.text)];
  });
  return parts.length > 0
    ? parts
    : [{ text: input, verdict: 'allow', reason: 'it holds no command that OpenCode checks' }];
}

function partsOf(config: OpenCodeConfig, { tool, input }: Call): PartDecision[] {
  const { cwd, home, checkout = parse(cwd).root } = config.place;
  if (tool === 'fetch')
    return [judged(config, 'webfetch', /^https?:\/\//.test(input) ? input : `https://${input}`, input)];
  if (tool === 'mcp') return [judged(config, input.replace('__', '_').replace(/[^\w?-]/g, '_'), '*', input)];
  if (tool === 'shell') {
    return config.hasNoShell ? [judged(config, 'bash', input)] : shell(config, input);
  }
  const path = absolute(input, cwd, home);
  return [
    ...outside(config, path, input, tool === 'read'),
    judged(config, tool === 'read' ? tool : 'edit', relative(checkout, path), input),
  ];
}

/** Outside the project, OpenCode may prompt first and then deny whatever the answer. That counts as a deny. */
export const decide = (config: OpenCodeConfig, call: Call): Decision => decisionOf(partsOf(config, call));
