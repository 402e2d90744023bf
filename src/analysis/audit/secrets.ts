import { groupBy } from '../../basics/collections.ts';
import type { NativeRule } from '../../model/config.ts';
import { type Finding, findingAt } from '../../model/finding.ts';
import { type Audited, isInProject, isTracked } from './audited.ts';
import { removing } from './wording.ts';

async function exposure(file: string, audited: Audited): Promise<string> {
  const { npmWouldPack } = await import('./npm-pack.ts');
  const tracked = isTracked(file, audited) ? ' The file is tracked by git, so the history may hold it too.' : '';
  return tracked + (npmWouldPack(file, audited.snapshot) ? ' `npm pack` would ship the file.' : '');
}

export async function savedSecrets(secret: Set<NativeRule>, audited: Audited): Promise<Finding[]> {
  const byFile = Array.from(
    groupBy(secret, ({ file }) => file),
    async ([file, rules]) => {
      const exposed = rules.some(isInProject) ? await exposure(file, audited) : '';
      const detail = `The rule holds a credential in plain text.${exposed}`;
      return rules.map((rule) =>
        findingAt(rule, 'rule-secret', detail, `Rotate the credential, then ${removing(rule, audited)}.`),
      );
    },
  );
  return (await Promise.all(byFile)).flat();
}
