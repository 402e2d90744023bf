import type { HookSetup } from '../../cli.ts';

export const hook: HookSetup = { targets: [], userTargets: () => [], entries: () => [], obstacles: () => [] };
