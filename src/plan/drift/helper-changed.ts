import type { Finding } from '../../model/finding.ts';
import { scriptsIn } from '../../policy/item.ts';
import { planScript } from '../scripts.ts';
import type { Context } from './context.ts';

export function helperChanged({ snapshot, items, command }: Context): Finding[] {
  const grantedBy = new Map(
    items.toReversed().flatMap((item) => scriptsIn([item]).map((script) => [script, item] as const)),
  );
  return [...grantedBy].flatMap(([script, item]) =>
    planScript(script, snapshot).fresh.map(
      ({ path }): Finding => ({
        code: 'helper-changed',
        name: script,
        detail: 'You did not consent to this version, and the grant covers it.',
        remedy: `Read the change. Then restore the file, or consent to it with \`${command(item)}\`.`,
        file: path,
        line: 1,
      }),
    ),
  );
}
