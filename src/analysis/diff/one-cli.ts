import { orRefusal, Refusal } from '../../basics/errors.ts';
import type { WrittenCli } from '../../clis/cli.ts';
import { anchorsOf } from '../../engine/rules/matches.ts';
import type { Call } from '../../model/call.ts';
import type { Config } from '../../model/config.ts';
import { aboutFile, both, type Difference, type Direction, type Pair } from './change.ts';
import { changedPrograms } from './programs.ts';
import { fromRoot, isSameIn, placeIn, type Revision, revisionOf, type Tree } from './revision.ts';
import type { Side } from './rule-edits.ts';
import { compareRules } from './rules.ts';
import { compareSettings } from './settings.ts';
import { compareSideFiles } from './side-files.ts';

/** The copy reads what a CLI would leave for later, such as OpenCode's plugins, so that `asked` is complete. */
const configIn = (cli: WrittenCli, revision: Revision, folder: string): Config | Refusal =>
  orRefusal(() => ({ ...cli.read(placeIn(revision, folder, cli.alsoReads), { trusted: true }) }));

function sideOf(cli: WrittenCli, config: Config): Side {
  const judge = (call: Call): ReturnType<Side['judge']> => {
    const { verdict, parts } = cli.decide(config, call);
    const isConfined = verdict === 'allow' && parts.some(({ sandboxed }) => sandboxed);
    return {
      outcome: isConfined ? 'allow in the sandbox' : verdict,
      deciding: parts.flatMap((part) => (part.verdict === verdict && part.rule) || []),
    };
  };
  const settings = config.settings.map(({ key, value, skipped }) => [key, value, skipped]);
  return { rules: config.rules, settings: JSON.stringify([config.mode.name, settings]), judge };
}

function newlyIgnored(before: Config, after: Config): Difference[] {
  const wasRead = new Set(before.files.flatMap(({ file, skipped }) => (skipped ? [] : file)));
  return after.files.flatMap(({ file, skipped }) =>
    skipped && wasRead.has(file)
      ? aboutFile(fromRoot(file), `is now ignored, because ${skipped.why}`, { line: skipped.line ?? 1 })
      : [],
  );
}

/** What some clones would read, and we cannot: a submodule, a link out of the tree, or `Settings.json` on macOS. */
function unreadableChanges(revisions: Pair<Revision>, isChanged: (path: string) => boolean): Difference[] {
  const asked = new Set(revisions.flatMap(({ asked }) => [...asked]));
  const folded = new Set([...asked].map((path) => path.toLowerCase()));
  const { projectFiles } = revisions[1].tree;
  return [
    ...[...new Set(revisions.flatMap(({ outsideParts }) => [...outsideParts]))]
      .filter(isChanged)
      .map((path) => aboutFile(path, 'has changed, and leads out of this repository', { unjudged: true })),
    ...projectFiles
      .filter((path) => !asked.has(path) && folded.has(path.toLowerCase()) && isChanged(path))
      .map((path) => aboutFile(path, 'has changed, and is read only where letter case is ignored', { unjudged: true })),
  ];
}

/** Auto mode sets wide allows aside and needs none for edits, but one keystroke leaves it. */
function outsideAutoMode(cli: WrittenCli, configs: Pair<Config>): Difference[] {
  if (configs.some(({ mode }) => mode.name !== 'auto')) return [];
  const [old, now] = both(configs, ({ place }) => sideOf(cli, cli.read(place, { trusted: true, mode: 'default' })));
  return compareRules(old, now, anchorsOf(configs[1].place)).differences.flatMap(({ evidence, ...rest }) =>
    evidence ? { ...rest, evidence: { ...evidence, mode: 'default' as const } } : [],
  );
}

/** For a start in one folder. */
export function compareStart(cli: WrittenCli, trees: Pair<Tree>, folder: string): Difference[] {
  const revisions = both(trees, revisionOf);
  const [before, after] = both(revisions, (revision) => configIn(cli, revision, folder));
  const isChanged = (path: string): boolean => !isSameIn(...trees, path);
  const changedFile = revisions.flatMap(({ asked }) => [...asked]).find(isChanged);
  const beside = compareSideFiles(cli.sideFiles, folder, revisions);
  const hidden = [...beside, ...unreadableChanges(revisions, isChanged)];

  const unreadable = [after, before].find((config) => config instanceof Refusal);
  if (before instanceof Refusal || after instanceof Refusal) {
    const what = `has changed, and the settings cannot be read: ${unreadable?.message}`;
    return changedFile === undefined ? hidden : [aboutFile(changedFile, what, { unjudged: true }), ...hidden];
  }
  const programs = changedPrograms(before, after, revisions);
  if (changedFile === undefined) return [...hidden, ...programs];

  const { differences, unexplained } = compareRules(sideOf(cli, before), sideOf(cli, after), anchorsOf(after.place));
  const settings = compareSettings(before, after);
  const files = newlyIgnored(before, after);
  const others = (['looser', 'stricter'] satisfies Direction[]).flatMap((direction) => {
    const evidence = unexplained[direction];
    const alike = [...files, ...settings, ...differences].filter((change) => change.direction === direction);
    if (!evidence || alike.length > 0) return [];
    const file = [...after.files, ...before.files].map(({ file }) => fromRoot(file)).find(isChanged) ?? changedFile;
    return aboutFile(file, 'changes a verdict', { direction, evidence });
  });
  // Of two accounts of one change, the first is kept.
  const [shown, unshown] = both([true, false], (has) => differences.filter(({ evidence }) => !!evidence === has));
  const rules = [...shown, ...outsideAutoMode(cli, [before, after]), ...unshown];
  return [...files, ...settings, ...rules, ...others, ...programs, ...hidden];
}
