import { dirname, isAbsolute, join, resolve } from 'node:path';
import { unlessRefused } from '../../basics/errors.ts';
import { listedWorktrees } from '../../engine/places.ts';
import { parseCommandLine } from '../../engine/shell/parse.ts';
import type { Call } from '../../model/call.ts';
import type { Habit, History, PastCall } from '../../model/history.ts';
import type { Snapshot } from '../../model/place.ts';
import { LONGEST_PATH, within } from '../../text/path.ts';
import { regexQuote } from '../../text/quote.ts';

/** These bound the memory that a history of any size takes. */
const MOST_HABITS = 20_000;
const MOST_CHARACTERS = 8_000_000;
const LONGEST_CALL = 20_000;

/** This repository's checkouts, with those that were deleted and that git still lists. */
const checkoutsOf = ({ worktrees, commonDir, disk }: Snapshot): string[] => [
  ...new Set([...worktrees, ...listedWorktrees(commonDir, disk)]),
];

/** The folders that a line makes worktrees in. */
function addedWorktrees({ input, folder }: PastCall): string[] {
  return parseCommandLine(input).commands.flatMap(({ words }) => {
    const [git, worktree, add, ...rest] = words.map(({ value }) => value);
    const path = rest.find((word, at) => !word.startsWith('-') && !/^-[bB]$/.test(rest[at - 1] ?? ''));
    return `${git} ${worktree} ${add}` === 'git worktree add' && path ? resolve(folder, path) : [];
  });
}

/** Counts the calls that were made in some checkouts of a repository. */
export class Tally {
  damaged = 0;
  readonly unread: string[] = [];
  /** Worktrees that an agent made, and that are gone. Git has forgotten them. */
  readonly removed = new Set<string>();
  private readonly calls: History['calls'] = {};
  private habits = new Map<string, Habit>();
  private readonly declined = new Map<string, Call>();
  private readonly tops = new Map<string, string | undefined>();
  private characters = 0;

  constructor(
    private readonly snapshot: Snapshot,
    public checkouts: string[] = checkoutsOf(snapshot),
  ) {}

  /** From now on, counts the calls in these checkouts alone. */
  turnTo(checkouts: string[]): void {
    this.checkouts = checkouts;
    this.tops.clear();
  }

  /** The checkout that holds a folder. A clone or a submodule inside it is another repository. */
  topOf(folder: string): string | undefined {
    if (folder.length > LONGEST_PATH) return undefined;
    if (this.tops.has(folder)) return this.tops.get(folder);
    const { disk } = this.snapshot;
    const real = isAbsolute(folder) ? (unlessRefused(() => disk.realpath(folder)) ?? resolve(folder)) : '';
    const isOwnRepository = (): unknown => unlessRefused(() => disk.stat(join(real, '.git')));
    const isInside = real !== '' && this.checkouts.some((top) => within(top, real) !== undefined);
    let top = this.checkouts.includes(real) ? real : undefined;
    if (top === undefined && isInside && !isOwnRepository()) top = this.topOf(dirname(real));

    this.tops.set(folder, top);
    return top;
  }

  /** Whether a session that starts there may have calls of ours. */
  mayHold(folder: string): boolean {
    return this.topOf(folder) !== undefined || this.checkouts.some((top) => within(folder, top) !== undefined);
  }

  add(cli: string, call: PastCall): void {
    const top = this.topOf(call.folder);
    if (top === undefined) return;
    const { root, disk } = this.snapshot;
    const { tool, outcome } = call;
    if (tool === 'fetch' && !URL.canParse(call.input)) {
      this.damaged++;
      return;
    }
    const whole =
      top === root ? call.input : call.input.replace(new RegExp(`${regexQuote(top)}(?![\\w.-])`, 'g'), () => root);
    const input = whole.slice(0, LONGEST_CALL);
    const key = `${tool} ${input}`;
    this.calls[cli] = (this.calls[cli] ?? 0) + 1;
    if (outcome === 'declined') this.declined.set(key, { tool, input });
    if (outcome === 'declined' || outcome === 'refused' || whole !== input) return;
    if (input.includes('worktree add')) {
      for (const path of addedWorktrees(call))
        if (!this.topOf(path) && !unlessRefused(() => disk.stat(path))) this.removed.add(path);
    }
    const habit = this.habits.get(key) ?? { tool, input, times: 0, approved: 0, unprompted: 0, escalated: 0 };
    habit.times++;
    if (outcome !== 'ran') habit[outcome]++;
    if (call.escalated) habit.escalated++;
    // The map stays in the order of last use.
    if (!this.habits.delete(key)) this.characters += key.length;
    this.habits.set(key, habit);
    if (this.habits.size > MOST_HABITS || this.characters > MOST_CHARACTERS) this.forgetRarest();
  }

  private ranked(): [string, Habit][] {
    return [...this.habits].reverse().sort(([, a], [, b]) => b.times - a.times);
  }

  private forgetRarest(): void {
    const kept = this.ranked().slice(0, this.habits.size / 2);
    this.habits = new Map(kept.reverse());
    this.characters = kept.reduce((sum, [key]) => sum + key.length, 0);
  }

  history(): History {
    const { calls, damaged, unread } = this;
    const habits = this.ranked().map(([, habit]) => habit);
    return { habits, declined: [...this.declined.values()], calls, damaged, unread };
  }
}
