import { dirname, join } from 'node:path';
import type { Effects, Run } from '../../model/effects.ts';
import type { Objection, Switches } from '../../model/hook.ts';
import { shortPath, within } from '../../text/path.ts';
import { stateFolder } from '../places.ts';
import { literal } from '../programs/argument.ts';
import { isIdle, usageOf } from '../programs/usage.ts';
import { canConsent, namesOwnCommand } from './own-command.ts';
import type { Scene } from './scene.ts';
import { ask, quoted } from './wording.ts';

/** By the name of a CLI. */
export type AllSwitches = Record<string, Switches>;

function switchesAt(paths: string[], all: AllSwitches, scene: Scene): Switches[] {
  const records = scene.recordsAt(...paths);
  return Object.keys(all)
    .filter((cli) => records.some(({ clis }) => clis.includes(cli)))
    .map((cli) => all[cli] as Switches);
}

/** Our folders, and each CLI's files in the user's home and wherever a project's are read from. */
function guardedPaths(path: string, all: AllSwitches, scene: Scene): string[] {
  const records = scene.recordsAt(path);
  if (records.length === 0) return [];
  const tops = [scene.start, path].flatMap(scene.checkoutsOf).map(({ top }) => top);
  const folders = new Set([scene.start, ...tops]);
  for (let at = scene.start; tops.some((top) => within(top, at)); at = dirname(at)) folders.add(at);
  const switches = switchesAt([path], all, scene);
  const names = ['.git/setup-cli', ...switches.flatMap(({ projectFiles }) => projectFiles)];
  // A user's files are often links into a dotfiles repository.
  const personal = [
    stateFolder(scene),
    ...switches.flatMap((one) => one.userFiles({ ...scene, cwd: scene.start, tracked: new Set() })),
  ];
  return [
    ...records.map(({ folder }) => folder),
    ...[...folders].flatMap((folder) => names.map((name) => join(folder, name))),
    ...personal.flatMap((file) => [file, scene.disk.realpath(file) ?? file]),
  ];
}

const asFolder = (path: string): string => `${path.toLowerCase().replaceAll('\\', '/').replace(/\/$/, '')}/`;

/** What is done to a folder with all that is in it. */
type Whole = 'remove' | 'write';

/** Gives what there is to say against a change to a path. */
export function changeGuard(all: AllSwitches, scene: Scene): (path: string, whole?: Whole) => Objection[] {
  const byCheckout = new Map<string | undefined, string[]>();
  return (path, whole) =>
    scene.formsOf(path).flatMap((form) => {
      if (dirname(form) === '/dev') return [];
      const key = scene.checkoutsOf(form)[0]?.top;
      const guarded = byCheckout.get(key) ?? guardedPaths(form, all, scene);
      byCheckout.set(key, guarded);
      const changed = asFolder(form);
      // `cp -r x/.claude .` may bring a settings file. Unpacking into the checkout or the home folder is too common to stop.
      const isReached = (inner: string): boolean =>
        whole === 'remove'
          ? scene.disk.stat(inner) !== undefined
          : ![scene.start, scene.home, key].some((top) => top && asFolder(top).startsWith(changed));
      const hit = guarded.find(
        (one) => changed.startsWith(asFolder(one)) || (whole && asFolder(one).startsWith(changed) && isReached(one)),
      );
      if (hit === undefined) return [];
      const reason = `Changing ${quoted(shortPath(hit, scene))} could switch the permission rules off.`;
      return { ...ask(reason), plain: [{ tool: 'edit', input: form }] };
    });
}

function startsWithoutHooks(
  { program, words }: Run,
  line: string,
  { programs, options, variables }: Switches,
): boolean {
  if (!programs.includes(program.replace(/@.*/, ''))) return false;
  return (
    variables.test(line) || words.some((word, at) => options.test(word) || options.test(`${word} ${words[at + 1]}`))
  );
}

/** Our files in a checkout are ignored by git, so `git clean -x` and `git stash --all` take them away. */
function sweepsIgnored({ program, words }: Run): boolean {
  if (program !== 'git') return false;
  const usage = usageOf(words.map(literal));
  const command = usage.command.join(' ');
  // The operands of `git stash save` are its message.
  const isEverywhere = command === 'git stash save' || usage.operands.every(({ value }) => /^\.\/?$/.test(value));
  return (
    /^git (?:clean|stash(?: push| save)?)$/.test(command) &&
    usage.marks.has('ignored') &&
    isEverywhere &&
    !isIdle(usage)
  );
}

/** Commands that would consent for the user, or get rid of the hook. */
export function selfObjections(line: string, effects: Effects, all: AllSwitches, scene: Scene): Objection[] {
  const consent = `can change the permission rules, and only the user may consent to that. \`git setup-cli explain\` and \`doctor\` need no consent.`;
  const objections = effects.runs.flatMap((run): Objection | [] => {
    const switches = switchesAt(run.folders ?? [], all, scene);
    const said = (rest: string): Objection => ask(`${quoted(run.text)} ${rest}`);
    if (switches.length === 0) return [];
    if (canConsent(run)) return said(consent);
    if (sweepsIgnored(run))
      return said('would also take away the ignored files that hold the permission rules. Name the folders to clean.');
    const unhooked = switches.some((one) => startsWithoutHooks(run, line, one));
    return unhooked ? said('starts an agent without the hook that holds the rules. Start it plainly.') : [];
  });
  const isHidden = effects.unknown.length > 0 || effects.runs.some(({ program }) => program === 'expect');
  const hidesConsent = isHidden && scene.recordsAt().length > 0 && namesOwnCommand(line);
  return hidesConsent ? [...objections, ask(`${quoted(line)} ${consent}`)] : objections;
}
