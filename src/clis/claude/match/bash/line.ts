import { parseCommandLine } from '../../../../engine/shell/parse.ts';
import type { MatchContext } from '../context.ts';
import { byRule, type RuledPart, type Ruling, strength, strongest } from '../decision.ts';
import { allowed, decideCommand, type ParsedLine, unclear } from './command.ts';
import { foldersOf } from './folders.ts';
import { exactAllow, exactly, restrictionOf } from './rules.ts';
import { runsUnprompted } from './sandbox.ts';
import { commandsOf, variablesOf, whyDetached, whyOpaque } from './syntax.ts';

function parsedLine(source: string, context: MatchContext): ParsedLine {
  const line = parseCommandLine(source);
  const commands = commandsOf(line);
  return {
    source,
    commands,
    opaque: whyOpaque(source, line),
    detached: whyDetached(line),
    isPiped: line.constructs.has('pipeline'),
    where: foldersOf(commands, context),
    variables: new Map(variablesOf(commands).map(({ name, value }) => [name, value.value])),
  };
}

const isOpen = ({ kind }: RuledPart): boolean => kind !== 'allowed';

/** One part for each command, and one for the whole line where something is said of that. */
function partsOf(line: ParsedLine, context: MatchContext): RuledPart[] {
  const { source, commands, opaque, detached, isPiped } = line;
  const part = (text: string, decision: Ruling | undefined): RuledPart[] => (decision ? [{ text, ...decision }] : []);
  const parts = commands.flatMap((command, index) => part(command.text, decideCommand(command, index, line, context)));
  // Wildcards are tried on the whole line only where its parts do not settle it.
  const stop =
    opaque || (isPiped && parts.some(isOpen))
      ? restrictionOf([source], context)
      : byRule(exactly(context.rules.command('deny', source), source));
  if (!parts.some(({ rule, text }) => text === source && rule === stop?.rule)) parts.push(...part(source, stop));
  const unfollowed = opaque ?? detached;
  if (unfollowed && !parts.some(({ rule, text }) => text === source && rule)) {
    parts.push(
      ...part(source, unclear(`Claude Code cannot follow ${unfollowed}, so it tries no allow rule on the parts`, line)),
    );
  }
  return parts.length > 0 ? parts : part(source, allowed('it runs nothing'));
}

/** Whether an allow rule that spells out the whole line would decide. */
function yieldsToExact(
  parts: RuledPart[],
  { source, commands, opaque, detached, isPiped, where }: ParsedLine,
): boolean {
  const open = parts.filter(isOpen);
  const isFirm = ({ kind, text }: RuledPart): boolean =>
    kind === 'denied' || kind === 'dangerous' || (kind === 'asked' && (text === source || commands.length === 1));
  if (open.length === 0 || open.some(isFirm)) return false;
  if (opaque) return true;
  if (detached || isPiped) return false;
  if (open.some(({ kind }) => kind === 'unclear')) return true;
  // Where one part alone prompts for a reason of its own, that reason stands.
  return !where.check && (open.length > 1 || open[0]?.kind === 'unlisted');
}

export function decideLine(input: string, context: MatchContext): RuledPart[] {
  const { rules } = context;
  const text = input.trim();
  const removed = byRule(rules.tool('deny', 'Bash'));
  if (removed) return [{ text, ...removed }];
  const line = parsedLine(text, context);
  const parts = partsOf(line, context);
  if (context.unsandboxed && !context.classifies && runsUnprompted(line.commands, context.unsandboxed)) {
    const lifted = allowed('the sandbox is on, and autoAllowBashIfSandboxed lets a command in it run');
    return parts.map((part) =>
      isOpen(part) && strength(part.kind) < strength('dangerous')
        ? { text: part.text, ...lifted, sandboxed: true }
        : part,
    );
  }
  const asked = byRule(rules.tool('ask', 'Bash'));
  if (asked && strongest(parts)?.kind !== 'denied') return [{ text, ...asked }];
  const exact = yieldsToExact(parts, line) && exactAllow(text, context, 'the whole line');
  if (exact) return [{ text, ...exact }];
  const blanket = byRule(rules.tool('allow', 'Bash'));
  const isLifted = (part: RuledPart): boolean => isOpen(part) && strength(part.kind) <= strength('checked');
  return parts.map((part) => (blanket && isLifted(part) ? { text: part.text, ...blanket } : part));
}
