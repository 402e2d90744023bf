import { stringsIn, valueAt } from '../../../../documents/json-value.ts';
import type { SimpleCommand } from '../../../../engine/shell/parse.ts';
import { type ClaudeLayer, setting } from '../../layers.ts';
import { type CommandPattern, commandPattern, matchesCommand } from '../command-pattern.ts';
import { hasHarmlessVariables, unwrapped } from './spellings.ts';

export const sandboxIsOn = (layers: ClaudeLayer[]): boolean => setting(layers, ['sandbox', 'enabled'])?.value === true;

/** Where commands in the sandbox need no allow: the patterns of those that run outside it. */
export function autoAllowExceptions(layers: ClaudeLayer[]): CommandPattern[] | undefined {
  if (!sandboxIsOn(layers) || setting(layers, ['sandbox', 'autoAllowBashIfSandboxed'])?.value !== true)
    return undefined;
  return layers
    .flatMap(({ problem, value }) => (problem ? [] : stringsIn(valueAt(value, ['sandbox', 'excludedCommands']))))
    .map(commandPattern);
}

/** A line leaves the sandbox only if each of its commands is excluded. One that could hide a command still prompts. */
export function runsUnprompted(commands: SimpleCommand[], excluded: CommandPattern[]): boolean {
  const isExcluded = ({ words }: SimpleCommand): boolean => {
    const text = unwrapped(words)
      .map((word) => word.text)
      .join(' ');
    return excluded.some((pattern) => matchesCommand(pattern, text));
  };
  const hides = (command: SimpleCommand): boolean =>
    command.words[0]?.value === 'eval' ||
    command.within.includes('function') ||
    (command.words.length > 0 && !hasHarmlessVariables(command));
  return !commands.every(isExcluded) && !commands.some(hides);
}
