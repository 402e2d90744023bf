import type { SimpleCommand } from '../../../../engine/shell/parse.ts';
import type { MatchContext } from '../context.ts';
import { type Ruling, strongest } from '../decision.ts';
import { acceptsEdits } from '../files.ts';
import { type Folders, isCd, isIdleCd, whereAt } from './folders.ts';
import { hazardOf } from './hazards.ts';
import { checkPaths, checkRemoval } from './paths.ts';
import { isFileCommand, isReadOnly } from './read-only.ts';
import { allowRule, exactAllow, grantOf, restrictionOf } from './rules.ts';
import { allowSpellings, restrictionSpellings } from './spellings.ts';

/** What a command's verdict needs to know of the line around it. */
export interface ParsedLine {
  source: string;
  commands: SimpleCommand[];
  /** What in the line keeps Claude Code from checking its paths or trying allow rules. */
  opaque?: string;
  /** A subshell or a background job: Claude Code checks the paths, but tries no allow rule. */
  detached?: string;
  isPiped: boolean;
  where: Folders;
  variables: Map<string | undefined, string>;
}

export const allowed = (reason: string): Ruling => ({ kind: 'allowed', reason });

export const unclear = (reason: string, { source }: ParsedLine): Ruling => ({
  kind: 'unclear',
  reason,
  grant: grantOf(source),
});

function permission(command: SimpleCommand, context: MatchContext): Ruling {
  if (command.words.length === 0 && command.redirects.length === 0) return allowed('it only sets a variable');
  const texts = allowSpellings(command);
  const ruled = allowRule(texts, context);
  if (ruled) return ruled;
  if (isReadOnly(command, context.guardsReads)) return allowed('it is a read-only command');
  if (acceptsEdits(context) && isFileCommand(command)) return allowed(`${context.mode} mode allows this file command`);
  return { kind: 'unlisted', reason: 'no rule allows it', grant: grantOf(texts.at(-1) ?? '') };
}

/** Undefined where nothing is said of this command, as the line is judged whole. */
export function decideCommand(
  command: SimpleCommand,
  index: number,
  line: ParsedLine,
  context: MatchContext,
): Ruling | undefined {
  const { commands, opaque, detached } = line;
  const where = whereAt(line.where, index);
  if (!opaque && !detached && commands.length > 1 && isIdleCd(command, context))
    return allowed('it stays in the start folder');
  const texts = command.words.length > 0 ? restrictionSpellings(command, line.variables) : [];
  const firm = [restrictionOf(texts, context), checkRemoval(command, where, context)];
  if (opaque) return strongest(firm);

  // What stands alone between pipes is judged as a line of its own, redirects and all.
  const isStage =
    line.isPiped && [index, index + 1].every((at) => at === 0 || at === commands.length || commands[at]?.after === '|');
  const exact = isStage ? exactAllow(command.text, context) : undefined;
  const risk = hazardOf(command);
  // In a pipeline, a rule for the exact line only sets the hazard aside: each stage still needs its own leave.
  const hazard = risk && line.isPiped && exactAllow(line.source, context) ? undefined : risk;
  const permitted = detached ? undefined : (exact ?? permission(command, context));
  const decision = strongest([
    ...firm,
    isCd(command) ? where.check : undefined,
    isCd(command) && where.hasSeveralCds ? undefined : checkPaths(command, where, context),
    hazard ? unclear(`${hazard}, so only a rule for the exact line allows it`, line) : undefined,
    permitted,
  ]);
  return decision?.kind === 'checked' && permitted?.kind === 'unlisted'
    ? { ...decision, alsoUnlisted: true }
    : decision;
}
