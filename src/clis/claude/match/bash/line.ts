import { type CommandLine, parseCommandLine, type SimpleCommand } from '../../../../shell/parse.ts';
import type { LayerRule } from '../../layers.ts';
import { formatRule, parseRule } from '../../rule.ts';
import { commandPattern } from '../command-pattern.ts';
import type { Context } from '../context.ts';
import { byRule, type Decision, type Part, strength, strongest } from '../decision.ts';
import { acceptsEdits } from '../files.ts';
import { isCd, isIdleCd, whereabouts } from './folders.ts';
import { hazardOf } from './hazards.ts';
import { checkPaths, checkRemoval } from './paths.ts';
import { isFileCommand, isReadOnly } from './read-only.ts';
import { allowSpellings, stopSpellings } from './spellings.ts';
import { isLiteralText, whyNotPlain, whyOpaque } from './syntax.ts';

const specifierOf = ({ text }: LayerRule): string => parseRule(text).specifier ?? '';

/** The rules that spell out this very text, `x:*` for a bare `x` included. */
const exactly = (rules: LayerRule[], text: string): LayerRule[] =>
  rules.filter((rule) => specifierOf(rule) === `${text}:*` || (specifierOf(rule) === text && !text.includes('*')));

/** An exact ask is found before a wildcard deny. */
function stopRule(texts: string[], { rules }: Context): Decision | undefined {
  const [denies = [], asks = []] = (['deny', 'ask'] as const).map((list) =>
    texts.map((text) => rules.command(list, text)),
  );
  const exact = (found: LayerRule[][]): LayerRule[] =>
    texts.flatMap((text, index) => exactly(found[index] ?? [], text));
  return byRule([...exact(denies), ...exact(asks), ...denies.flat(), ...asks.flat()]);
}

/** A rule that ends in its only star also covers the command after a bare `xargs`. */
function allowRule(texts: string[], { rules }: Context): Decision | undefined {
  const isOpenEnded = (rule: LayerRule): boolean => {
    const { kind, pieces } = commandPattern(specifierOf(rule));
    return kind === 'prefix' || (pieces.length === 2 && pieces[1] === '');
  };
  const fed = texts.flatMap((text) =>
    text.startsWith('xargs ') ? rules.command('allow', text.slice('xargs '.length)) : [],
  );
  return byRule([...texts.flatMap((text) => rules.command('allow', text)), ...fed.filter(isOpenEnded)]);
}

/** An exact rule cannot hold a star, but before `:*` a star is plain text. */
const grantOf = (text: string): string => formatRule('Bash', text.includes('*') ? `${text}:*` : text);

function permission(command: SimpleCommand, notPlain: string | undefined, context: Context): Decision {
  const { words, redirects } = command;
  if (words.length === 0 && redirects.length === 0) return { kind: 'allowed', reason: 'it only sets a variable' };
  if (isIdleCd(command, context)) return { kind: 'allowed', reason: 'it stays in the start folder' };
  const texts = allowSpellings(command);
  const allowed = allowRule(texts, context);
  if (allowed) return allowed;
  const builtIn = isReadOnly(words, context.guardsReads)
    ? 'it is a read-only command'
    : acceptsEdits(context) && isFileCommand(words) && `${context.mode} mode allows this file command`;
  if (builtIn && !notPlain) return { kind: 'allowed', reason: builtIn };
  const reason = builtIn ? `${builtIn}, but that does not count in a line with ${notPlain}` : 'no rule allows it';
  return { kind: 'unlisted', reason, grant: grantOf(texts.at(-1) ?? '') };
}

/** The commands that Claude Code sees. */
function commandsOf({ commands }: CommandLine): SimpleCommand[] {
  const isText = ({ text, within }: SimpleCommand): boolean =>
    within.includes('substitution') && isLiteralText(`$(${text}\n`);
  return commands.filter((command) => !command.within.includes('coproc') && !isText(command));
}

function decideParts(source: string, context: Context): Part[] {
  const line = parseCommandLine(source);
  const commands = commandsOf(line);
  const opaque = whyOpaque(source, line);
  const detached =
    (line.constructs.has('subshell') && 'a subshell') || (line.constructs.has('background') && 'a background job');
  const notPlain = whyNotPlain(source, line);
  const where = whereabouts(commands, context);
  const assigned = commands.flatMap(({ words, assignments }) => (words.length > 0 ? [] : assignments));
  const variables = new Map(assigned.map(({ name, value }) => [name, value.value]));

  const parts = commands.flatMap((command): Part[] => {
    const hazard = opaque ? undefined : hazardOf(command);
    const decision = strongest<Decision>([
      stopRule(stopSpellings(command, variables), context),
      checkRemoval(command, where, context),
      opaque ? undefined : checkPaths(command, where, context),
      !opaque && isCd(command) ? where.check : undefined,
      hazard
        ? { kind: 'unclear', reason: `${hazard}, so only an exact rule allows it`, grant: grantOf(source) }
        : undefined,
      opaque || detached ? undefined : permission(command, notPlain, context),
    ]);
    return decision ? [{ text: command.text, ...decision }] : [];
  });

  const whole = (decision: Decision | undefined): Part[] => (decision ? [{ text: source, ...decision }] : []);
  const reason = `Claude Code cannot follow ${opaque || detached}, so it tries no rule on the parts`;
  if (opaque) parts.push(...whole({ kind: 'unclear', reason, grant: grantOf(source) }));
  else if (detached) parts.push(...whole({ kind: 'checked', reason }));
  else if (commands.length > 1 && commands.every(({ words }) => words.length === 0)) {
    parts.push(...whole({ kind: 'unlisted', reason: 'it does nothing but set variables', grant: grantOf(source) }));
  }
  if (commands.length > 1) {
    // Wildcards are tried on the whole line only if it is one pipeline.
    const isPipeline = commands.slice(1).every(({ after }) => after?.[0] === '|' && after !== '||');
    const stop = stopRule([source], context);
    if (stop?.rule && (isPipeline || exactly([stop.rule], source).length > 0)) parts.push(...whole(stop));
  }
  return parts.length > 0 ? parts : whole({ kind: 'allowed', reason: 'it runs nothing' });
}

export function decideLine(input: string, context: Context): Part[] {
  const { rules } = context;
  const text = input.trim();
  const removed = byRule(rules.tool('deny', 'Bash'));
  if (removed) return [{ text, ...removed }];
  const parts = decideParts(text, context);
  const worst = strongest(parts)?.kind ?? 'allowed';
  const asked = byRule(rules.tool('ask', 'Bash'));
  if (asked && worst !== 'denied') return [{ text, ...asked }];

  const exact = byRule(exactly(rules.command('allow', text), text), 'the whole line');
  const yields = ({ kind, text: part }: Part): boolean =>
    strength(kind) <= strength('unclear') || (kind === 'asked' && part !== text);
  if (exact && worst !== 'allowed' && parts.every(yields)) return [{ text, ...exact }];
  const blanket = byRule(rules.tool('allow', 'Bash'));
  const isLifted = ({ kind }: Part): boolean => kind !== 'allowed' && strength(kind) <= strength('checked');
  return parts.map((part) => (blanket && isLifted(part) ? { text: part.text, ...blanket } : part));
}
