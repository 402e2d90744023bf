import { oncePer } from '../../basics/collections.ts';
import { remembering } from '../../basics/remembering.ts';
import type { Call } from '../../model/call.ts';
import type { ActionHit, Effects, Run } from '../../model/effects.ts';
import type { Applied, Objection } from '../../model/hook.ts';
import type { Rule } from '../../model/rule.ts';
import { shellQuote } from '../../text/quote.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import { ACTIONS, isAction, isLifted } from '../actions/table.ts';
import { rowOf } from '../programs/table.ts';
import { wildcardsOf } from '../rules/matches.ts';
import { parseCommandLine } from '../shell/parse.ts';
import { limitsOn, type Scene } from './scene.ts';
import { mayMeet, meets, quoted } from './wording.ts';

const shell = (input: string): Call => ({ tool: 'shell', input });

/** `say "a b" *` as a run spells it. */
function unquoted(pattern: string): string {
  const [command] = parseCommandLine(pattern).commands;
  const isPlain = command && command.assignments.length + command.redirects.length === 0;
  return isPlain ? command.words.map(({ value }) => value).join(' ') : pattern;
}

/** As typed too, since a rule may name an assignment or a redirect. */
const textsOf = ({ text, spellings }: Run): string[] => [text, ...spellings];

const QUOTING = /["'\\]/;

/** The shell rules that a run meets. */
export function rulesMet(run: Run, rules: readonly Rule[]): Rule[] {
  const texts = textsOf(run);
  const fits = (rule: Rule): boolean =>
    wildcardsOf(rule).some((wildcard) => texts.some((text) => matchesWildcard(wildcard, text)));
  return rules.filter(
    (rule) => fits(rule) || (QUOTING.test(rule.pattern) && fits({ ...rule, pattern: unquoted(rule.pattern) })),
  );
}

/** Leaves out, in one pass over what may be thousands, the rules with a plain word that is nowhere in these runs. */
export function rulesFor(runs: Run[], rules: readonly Rule[]): Rule[] {
  const all = runs.map((run) => textsOf(run).join(' ')).join(' ');
  return rules.filter(({ pattern }) => {
    for (const word of pattern.split(' ', 3)) {
      // Without its quotes, the pattern may have other words.
      if (QUOTING.test(word)) return true;
      if (!word.includes('*') && !all.includes(word)) return false;
    }
    return true;
  });
}

/** The run's own words from the rule's program on, then those without its global options. */
function plainSpellings({ text, program, words, spellings }: Run): Call[] {
  // The words would show the agent what is in a variable.
  if (text.includes('$')) return [];
  const exact = [program, ...words.slice(1)].map(shellQuote).join(' ');
  const needsNoQuotes = words.every((word) => shellQuote(word) === word);
  return [exact, ...(needsNoQuotes ? spellings : [])].map(shell);
}

interface Start {
  start: string;
  rule: Rule;
}

const alwaysOf = (action: string): string[] => (isAction(action) ? ACTIONS[action].always : []);

/** What each rule's commands start with: `git push` for `git push *`, and for `action(push)`. */
const literalStarts = oncePer((record: Applied): Start[] =>
  [...limitsOn('shell', record), ...limitsOn('action', record)].flatMap((rule) => {
    const patterns = rule.tool === 'shell' ? [rule.pattern] : alwaysOf(rule.pattern);
    const starts = patterns.map((pattern) => (pattern.split('*', 1)[0] ?? '').trim());
    return starts.flatMap((start) => (start && !isLifted(start, rule.except) ? { start, rule } : []));
  }),
);

/** `git pu$X` and `$GIT push` both point to a rule on `git push`. `git checkout $X` does not to one on its `-f`. */
function pointsTo(start: string, { program, words, knownStarts }: Run): boolean {
  const [, ...rest] = start.split(' ');
  if (program === '') return rest.length > 0 && rest.every((word, index) => word === words[index + 1]);
  const isOpen = (known: string): boolean => /^[a-z]/i.test(start.slice(known.lastIndexOf(' ') + 1));
  return knownStarts.some((known) => known !== '' && start.startsWith(known) && start !== known && isOpen(known));
}

/** A program with no row may be a wrapper, as in `retry 3 acme purge`, but not in `brew install acme purge`. */
function mayWrap({ program, words }: Run, { pattern }: Rule): boolean {
  // One word alone would be too common.
  const start = /^([^*]+ [^*]+) \*$/.exec(pattern)?.[1]?.split(' ');
  const at = words.findIndex((word, index) => index > 0 && /^(?!run$|exec$)[a-z]/.test(word));
  return start?.every((word, index) => word === words[at + index]) === true && at > 0 && !rowOf(program);
}

function runObjections(run: Run, rules: Rule[], record: Applied): Objection[] {
  const met = rulesMet(run, rules).map((rule) => ({ ...meets(quoted(run.text), rule), plain: plainSpellings(run) }));
  const wrapped = rules.find((rule) => mayWrap(run, rule));
  if (wrapped) return [...met, mayMeet(run.text, wrapped)];
  if (run.knownStarts.length === 0 && (run.program !== '' || run.words.length === 0)) return met;
  const doubt = literalStarts(record).find(({ start }) => pointsTo(start, run));
  return doubt ? [...met, mayMeet(run.text, doubt.rule)] : met;
}

function actionObjections(hit: ActionHit, run: Run | undefined, record: Applied): Objection[] {
  return limitsOn('action', record)
    .filter(({ pattern, except }) => (pattern === '' || pattern === hit.action) && !isLifted(hit.command, except))
    .map((rule) => ({
      ...(hit.certain ? meets(quoted(hit.text), rule, hit.instead) : mayMeet(hit.text, rule)),
      plain: [...(run ? plainSpellings(run) : []), shell(hit.command)],
    }));
}

const asWords = (text: string): string => ` ${text.replace(/['"\\]/g, '').replace(/[\s;&|()`]+/g, ' ')} `;

/** Code that cannot be seen is left to the CLI, unless the line spells out a rule's command somewhere. */
function hiddenObjections(line: string, { unknown }: Effects, records: Applied[]): Objection[] {
  if (!unknown.some(({ kind }) => kind === 'code' || kind === 'syntax')) return [];
  // The second is for `sed 's/^/git push /'`.
  const words = asWords(line) + asWords(line.replace(/\/(?=[a-z])/g, ' '));
  const doubt = records.flatMap(literalStarts).find(({ start }) => words.includes(asWords(start)));
  return doubt ? [mayMeet(line, doubt.rule)] : [];
}

/** The shell and action rules. */
export function commandObjections(line: string, effects: Effects, scene: Scene): Objection[] {
  const recordsFor = (run: Run | undefined): Applied[] => scene.recordsAt(...(run?.folders ?? []));
  const shellRules = remembering((record: Applied) => rulesFor(effects.runs, limitsOn('shell', record)));

  const onEveryCommand = scene
    .recordsAt()
    .flatMap(shellRules)
    .filter(({ pattern }) => pattern === '');
  return [
    ...onEveryCommand.map((rule) => meets('Any command', rule)),
    ...effects.actions.flatMap((hit) => {
      const run = effects.runs[hit.run];
      return recordsFor(run).flatMap((record) => actionObjections(hit, run, record));
    }),
    ...effects.runs.flatMap((run) =>
      recordsFor(run).flatMap((record) => runObjections(run, shellRules(record), record)),
    ),
    ...hiddenObjections(line, effects, scene.recordsAt()),
  ];
}
