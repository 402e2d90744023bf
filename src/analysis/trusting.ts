import type { HookObstacle, WrittenCli } from '../clis/cli.ts';

/** A CLI as it is once the user has trusted the folder, or with `unapproved` in `waived` our hook too. */
export function trusting(cli: WrittenCli, waived: HookObstacle['cause'][] = ['untrusted']): WrittenCli {
  const { read, hook } = cli;
  return {
    ...cli,
    read: (place, options) => read(place, { ...options, trusted: true }),
    hook: { ...hook, obstacles: (...where) => hook.obstacles(...where).filter(({ cause }) => !waived.includes(cause)) },
  };
}
