import type { Audited } from '../../analysis/audit/audited.ts';
import type { Finding } from '../../model/finding.ts';
import { sentence } from '../../text/quote.ts';
import { hasUserHook } from '../readiness.ts';
import type { Context } from './context.ts';

/** What keeps our hook from running here. That a subfolder or a worktree does not read it shows in the rules it misses. */
export function hookBlocked({ cli, snapshot }: Context): Finding[] {
  // The checkout that declares it cannot be found, so nothing is known to be wrong with the declaration.
  if (snapshot.lacksMainCheckout && !hasUserHook(cli, snapshot)) return [];
  return cli.hook
    .obstacles(snapshot)
    .filter(({ cause }) => cause !== 'unread')
    .map(({ cause, detail, ...rest }) => {
      const code = cause === 'untrusted' || cause === 'unapproved' ? 'not-trusted' : 'guard-broken';
      return { code, name: `our hook for ${cli.title}`, detail: sentence(detail), ...rest };
    });
}

export function rulesAwaitTrust({ cli, config, ours, snapshot }: Audited): Finding[] {
  const rule = config.rules.find((rule) => rule.skipped?.cause === 'untrusted' && ours.ofRule(rule));
  if (!rule) return [];
  const detail = `The rules that you applied are not in force: ${rule.skipped?.why}.`;
  const remedy = rule.skipped?.remedy ?? `Start ${cli.title} here, and trust the folder.`;
  return [{ code: 'not-trusted', name: snapshot.cwd, detail, remedy, file: rule.file, line: rule.line() }];
}
