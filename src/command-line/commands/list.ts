import { listRules } from '../../analysis/list.ts';
import { readSnapshot } from '../../host/read.ts';
import { painter, print, printJson } from '../ui/output.ts';
import { ruleListLines } from '../ui/rule-list.ts';
import { readableClis } from './readable-clis.ts';

export async function list(name: string | undefined, options: { json?: boolean }): Promise<number> {
  const clis = await readableClis(name);
  const snapshot = readSnapshot(clis, { anywhere: true });
  const rules = clis.flatMap((cli) => listRules(cli, snapshot));
  if (options.json) printJson({ rules });
  else print(ruleListLines(rules, clis, snapshot, painter()));
  return 0;
}
