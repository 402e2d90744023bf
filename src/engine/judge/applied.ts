import type { Applied } from '../../model/hook.ts';
import type { SetupRecord } from '../../model/record.ts';
import type { Rule } from '../../model/rule.ts';

/** As much of a record as the hook reads. */
export type HookRecord = Pick<SetupRecord, 'items' | 'scripts'>;

const grants = (script: string): ((rule: Rule) => boolean) => {
  const name = script.slice(script.lastIndexOf('/') + 1).split(/[^\w.-]/, 1)[0] ?? '';
  return (rule) => rule.effect === 'allow' && rule.tool === 'shell' && rule.pattern.includes(name);
};

/** Undefined if the record holds no rule for the CLI's hook. Throws for one that is not a record. */
export function appliedFrom(
  { items, scripts }: HookRecord,
  cli: string,
  where: Pick<Applied, 'folder' | 'commonDir'>,
): Applied | undefined {
  const policies = items.flatMap((item) => (item.cli === cli && !item.noHooks ? item.policy : []));
  const rules = ([] as Rule[]).concat(...policies.map((policy) => policy.rules));
  const own = Object.entries(scripts).filter(([script]) => rules.some(grants(script)));
  if (rules.length + own.length === 0) return undefined;
  return { ...where, rules, scripts: Object.fromEntries(own), clis: items.map((item) => item.cli) };
}
