import type { Item, NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Policy } from '../../model/policy.ts';
import { HOOKS, mergedPolicy, SANDBOX } from '../../policy/item.ts';
import type { Request } from '../plan.ts';
import { wantsHook } from '../readiness.ts';
import { recordedFor } from '../record.ts';

// Two items follow the others: the sandbox binds their path denies, and the hook stays while any of them needs it.

const NO_RULES: Policy = { rules: [], directories: [] };

/** Its rules are copies of the other items', in the spellings that bind inside the sandbox. */
export function sandboxPolicy(others: readonly Item[]): Policy {
  const denies = mergedPolicy(others.filter(({ id }) => id !== SANDBOX)).rules.filter(
    // A folder such as `~/.ssh/**` is hidden whole, with what its rule spares, as a mount then covers later files too.
    ({ effect, tool, pattern, unless }) =>
      effect === 'deny' && (tool === 'read' || tool === 'edit') && (!unless || pattern.endsWith('/**')),
  );
  return {
    rules: denies.map(({ protects: _, unless: _spared, ...rule }) => ({ ...rule, standsIn: true })),
    directories: [],
    sandbox: true,
  };
}

/** `hooks` is true for `--hooks`, and false for `--no-hooks` or for an undo of `--hooks`. */
export function withFollowers(request: Request, hooks: boolean | undefined, snapshot: Snapshot): Request {
  const { cli, undo, undoing } = request;
  const recorded = recordedFor(cli, snapshot);
  const hook = recorded.find(({ id }) => id === HOOKS);
  const staying = recorded.filter(({ id }) => id !== HOOKS && !undo.includes(id));
  const marked = (item: NamedItem): NamedItem => ({
    ...item,
    noHooks: (hooks === undefined ? staying.find(({ id }) => id === item.id)?.noHooks : !hooks) || undefined,
  });
  const apply = new Map(request.apply.map((item) => [item.id, marked(item)]));
  // Beside items, --no-hooks is about those alone. By itself, and as --hooks, it is about all.
  const switchesAll = hooks === true || (hooks === false && apply.size === 0);
  for (const item of switchesAll ? staying : []) {
    if (!apply.has(item.id) && Boolean(item.noHooks) === hooks) apply.set(item.id, marked({ ...item, implied: true }));
  }
  const items = [...staying.filter(({ id }) => !apply.has(id)), ...apply.values()];
  const sandbox = items.find(({ id }) => id === SANDBOX);
  const policy = sandbox && sandboxPolicy(items);
  if (policy && JSON.stringify(policy) !== JSON.stringify(sandbox.policy)) {
    apply.set(SANDBOX, { ...sandbox, policy });
  }

  const standalone =
    snapshot.scope === 'global' &&
    !undo.includes(HOOKS) &&
    (hooks === true || (hook?.standalone === true && !switchesAll));
  const needed = standalone || items.some((item) => wantsHook(cli, item));
  // An undo leaves a hook that is still needed as it is.
  if (needed && !undoing && (apply.size > 0 || hooks === true || request.restore)) {
    apply.set(HOOKS, { id: HOOKS, policy: NO_RULES, implied: true, standalone: standalone || undefined });
  }
  const leaving = undo.filter((id) => id !== HOOKS);
  return { ...request, apply: [...apply.values()], undo: needed ? leaving : [...leaving, HOOKS] };
}
