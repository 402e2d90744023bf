import { type CommandLine, parseCommandLine, type SimpleCommand } from '../../../../shell/parse.ts';
import type { Context } from '../context.ts';
import { byRule, type Decision, type Part, strength, strongest } from '../decision.ts';
import { acceptsEdits } from '../files.ts';
import { isCd, isIdleCd, whereabouts } from './folders.ts';
import { hazardOf } from './hazards.ts';
import { checkPaths, checkRemoval } from './paths.ts';
import { isFileCommand, isReadOnly } from './read-only.ts';
import { allowRule, exactly, grantOf, stopRule } from './rules.ts';
import { allowSpellings, stopSpellings } from './spellings.ts';
import { commandsOf, variablesOf, whyOpaque } from './syntax.ts';

const allowed = (reason: string): Decision => ({ kind: 'allowed', reason });

function permission(command: SimpleCommand, context: Context): Decision {
  if (command.words.length === 0 && command.redirects.length === 0) return allowed('it only sets a variable');
  const texts = allowSpellings(command);
  const ruled = allowRule(texts, context);
  if (ruled) return ruled;
  if (isReadOnly(command, context.guardsReads)) return allowed('it is a read-only command');
  if (acceptsEdits(context) && isFileCommand(command)) return allowed(`${context.mode} mode allows this file command`);
  return { kind: 'unlisted', reason: 'no rule allows it', grant: grantOf(texts.at(-1) ?? '') };
}

interface Reading {
  parts: Part[];
  /** Whether an allow rule that spells out the whole line would decide. */
  yieldsToExact: boolean;
}

function detachment({ constructs }: CommandLine): string | undefined {
  if (constructs.has('subshell')) return 'a subshell';
  return constructs.has('background') ? 'a background job' : undefined;
}

function read(source: string, context: Context): Reading {
  const line = parseCommandLine(source);
  const commands = commandsOf(line);
  const opaque = whyOpaque(source, line);
  const unfollowed = opaque ?? detachment(line);
  const where = whereabouts(commands, context);
  const variables = new Map(variablesOf(commands).map(({ name, value }) => [name, value.value]));
  const unclear = (reason: string): Decision => ({ kind: 'unclear', reason, grant: grantOf(source) });

  const decideCommand = (command: SimpleCommand): Decision | undefined => {
    if (!unfollowed && commands.length > 1 && isIdleCd(command, context))
      return allowed('it stays in the start folder');
    const firm = [stopRule(stopSpellings(command, variables), context), checkRemoval(command, where, context)];
    if (opaque) return strongest(firm);
    const hazard = hazardOf(command);
    const permitted = unfollowed ? undefined : permission(command, context);
    const decision = strongest([
      ...firm,
      isCd(command) ? where.check : undefined,
      isCd(command) && where.wanders ? undefined : checkPaths(command, where, context),
      hazard ? unclear(`${hazard}, so only a rule for the exact line allows it`) : undefined,
      permitted,
    ]);
    return decision && { ...decision, alsoUnlisted: decision.kind === 'checked' && permitted?.kind === 'unlisted' };
  };
  const parts = commands.flatMap((command): Part[] => {
    const decision = decideCommand(command);
    return decision ? [{ text: command.text, ...decision }] : [];
  });
  const addWhole = (decision: Decision | undefined): unknown => decision && parts.push({ text: source, ...decision });
  if (unfollowed) addWhole(unclear(`Claude Code cannot follow ${unfollowed}, so it tries no allow rule on the parts`));
  if (parts.length === 0) addWhole(allowed('it runs nothing'));

  const open = parts.filter(({ kind }) => kind !== 'allowed');
  const isUnclear = open.some(({ kind }) => kind === 'unclear');
  const isPiped = line.constructs.has('pipeline');
  // Wildcards are tried on the whole line only where its parts do not settle it.
  const isOnePipeline =
    isPiped &&
    commands.every(({ within }) => within[0] === 'pipeline') &&
    commands.slice(1).every(({ after }) => after === '|');
  const stop =
    opaque || (isOnePipeline && open.length > 0)
      ? stopRule([source], context)
      : byRule(exactly(context.rules.command('deny', source), source));
  if (!parts.some(({ rule }) => rule === stop?.rule)) addWhole(stop);

  const worst = strongest(parts)?.kind ?? 'allowed';
  if (isUnclear) return { parts, yieldsToExact: strength(worst) <= strength('checked') && (!!opaque || !unfollowed) };
  // Where one part alone prompts for a reason of its own, that reason stands.
  const standsAlone = open.length === 1 && worst !== 'unlisted';
  const isFirm = worst === 'denied' || worst === 'dangerous' || where.check !== undefined;
  return { parts, yieldsToExact: open.length > 0 && !standsAlone && !isFirm && !isPiped };
}

export function decideLine(input: string, context: Context): Part[] {
  const { rules } = context;
  const text = input.trim();
  const removed = byRule(rules.tool('deny', 'Bash'));
  if (removed) return [{ text, ...removed }];
  const { parts, yieldsToExact } = read(text, context);
  const asked = byRule(rules.tool('ask', 'Bash'));
  if (asked && strongest(parts)?.kind !== 'denied') return [{ text, ...asked }];
  const exact = yieldsToExact && byRule(exactly(rules.command('allow', text), text), 'the whole line');
  if (exact) return [{ text, ...exact }];
  const blanket = byRule(rules.tool('allow', 'Bash'));
  const isLifted = ({ kind }: Part): boolean => kind !== 'allowed' && strength(kind) <= strength('checked');
  return parts.map((part) => (blanket && isLifted(part) ? { text: part.text, ...blanket } : part));
}
