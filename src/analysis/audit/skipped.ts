import { groupBy } from '../../basics/collections.ts';
import { once } from '../../basics/remembering.ts';
import type { ConfigFile, NativeRule, Skipped } from '../../model/config.ts';
import type { Code, Finding } from '../../model/finding.ts';
import { shortPath } from '../../text/path.ts';
import { plural } from '../../text/quote.ts';
import { type Audited, appliesOnceTrusted } from './audited.ts';

/** Where allows are left out of the count, a count of rules would mislead. */
function subjectOf(rules: Partial<NativeRule>[]): string {
  const count = rules.some(({ effect }) => effect === 'allow')
    ? plural(rules.length, 'rule')
    : plural(rules.length, 'ask or deny', 'asks or denies');
  return `${count} here ${rules.length > 1 ? 'are' : 'is'}`;
}

function codeAndRemedy({ cause }: Skipped, isReadAtTop: boolean, { cli }: Audited): [Code, remedy: string] {
  if (cause === 'invalid') return ['file-invalid', 'Correct the file.'];
  if (cause === 'untrusted')
    return ['not-trusted', `Read the file. Then start ${cli.title} here, and trust the folder.`];
  if (cause === 'overruled') return ['not-read', 'Change the other setting, or remove these rules.'];
  return isReadAtTop
    ? [
        'rule-lapses',
        `Start ${cli.title} at the top of the checkout, or put the rules in a file that it reads from here.`,
      ]
    : ['not-read', `Move what it holds to where ${cli.title} reads it, or remove it.`];
}

/**
 * One finding for each file and cause, for what is the user's and not in force. An allow that waits for trust, or that is
 * read from the top only, costs no more than a prompt.
 */
export function skippedFiles(here: Audited, top: Audited): Finding[] {
  const { config, ours, snapshot } = here;
  const readAtTop = once(
    () => new Set([...top.config.rules, ...top.config.settings].filter(appliesOnceTrusted).map(({ file }) => file)),
  );
  const isReadAtTop = (file: string): boolean => here !== top && readAtTop().has(file);
  const lost = config.rules.filter((rule) => {
    const { effect, file, skipped } = rule;
    if (!skipped || ours.ofRule(rule)) return false;
    // Trust would not make it match.
    if (skipped.cause === 'untrusted' && rule.dead) return false;
    return effect !== 'allow' || skipped.cause === 'invalid' || (skipped.cause === 'unread' && !isReadAtTop(file));
  });
  const invalid = config.files.filter(({ skipped }) => skipped?.cause === 'invalid');
  const byCause = groupBy<Partial<NativeRule> & ConfigFile, string>(
    [...invalid, ...lost.filter((rule) => !invalid.some(({ file }) => file === rule.file))],
    ({ file, skipped }) => `${file} ${skipped?.why}`,
  );
  return Array.from(byCause.values(), (rules): Finding => {
    const [source] = rules;
    const { file, skipped } = source as Required<ConfigFile>;
    const [code, remedy] = codeAndRemedy(skipped, isReadAtTop(file), here);
    const subject = source?.line ? subjectOf(rules) : 'The file is';
    const line = source?.line?.() ?? skipped.line ?? 1;
    return {
      code,
      name: shortPath(file, snapshot),
      detail: `${subject} not in force: ${skipped.why}.`,
      remedy: (code !== 'rule-lapses' && skipped.remedy) || remedy,
      file,
      line,
    };
  });
}
