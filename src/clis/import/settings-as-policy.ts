import { Refusal, refusalOf } from '../../basics/errors.ts';
import { overlayDisk } from '../../engine/overlay-disk.ts';
import type { Config, NativeRule } from '../../model/config.ts';
import type { Disk, Place } from '../../model/place.ts';
import { PolicyDraft } from '../../policy/formats/draft.ts';
import type { PolicyFile } from '../../policy/formats/format.ts';
import { checkRecordable } from '../../policy/formats/rule-text.ts';
import { absolute } from '../../text/path.ts';
import type { WrittenCli } from '../cli.ts';
import { loadCli } from '../index.ts';
import type { SettingsKind } from './settings-kind.ts';

const NO_FILES: Disk = { read: () => undefined, stat: () => undefined, list: () => [], realpath: () => undefined };

/** What a CLI makes of this one file, with no other settings beside it. */
function readAlone(cli: WrittenCli, path: string, bytes: Buffer, place: Place): Config {
  const disk = overlayDisk(NO_FILES, [{ path, after: bytes }]);
  const cwd = place.root ?? place.cwd;
  return cli.read({ ...place, cwd, checkout: cwd, env: {}, disk, tracked: new Set() }, { trusted: true });
}

/** In a policy the strictest rule wins, so a catch-all that looser rules outrank would cancel them all. */
const isFallback = (rule: NativeRule, all: NativeRule[]): boolean =>
  rule.effect !== 'allow' &&
  rule.meaning.some(
    ({ tool, pattern }) =>
      /^\*?$/.test(pattern) &&
      all.some(
        (other) => other.effect === 'allow' && other.precedence > rule.precedence && other.meaning[0]?.tool === tool,
      ),
  );

function whyLeftOut(rule: NativeRule, all: NativeRule[], title: string): string | undefined {
  if (rule.skipped) return `${title} does not act on it, because ${rule.skipped.why}`;
  if (rule.dead || rule.meaning.length === 0)
    return `it matches nothing in ${title}${rule.dead ? `: ${rule.dead.why}` : ''}`;
  if (rule.meaning.every(({ tool }) => tool === 'native')) return `only ${title} has such a rule`;
  if (rule.partial) return 'it depends on a regular expression, a mode or an agent, which a policy cannot say';
  return isFallback(rule, all)
    ? 'it covers what no other rule names, which in a policy is left to the mode'
    : undefined;
}

/** Another CLI's own file, read as a policy. An allow never comes out wider than it was. */
export async function settingsAsPolicy(
  { cli: name, at }: SettingsKind,
  file: string,
  bytes: Buffer,
  place: Place,
): Promise<PolicyFile> {
  const cli = (await loadCli(name)) as WrittenCli;
  const path = absolute(at, place.root ?? place.cwd, place.home);
  const config = readAlone(cli, path, bytes, place);
  const invalid = config.files.find((found) => found.file === path && found.skipped?.cause === 'invalid')?.skipped;
  if (invalid)
    throw new Refusal(
      `${file}:${invalid.line ?? 1}: ${cli.title} would not read it: ${invalid.why}.`,
      'Correct the file.',
    );

  const draft = new PolicyDraft(`${cli.title} settings`);
  const rules = config.rules.filter((rule) => rule.file === path);
  for (const rule of rules) {
    const refusal = refusalOf(() => checkRecordable(rule.text));
    if (refusal) throw new Refusal(`${file}:${rule.line()}: ${refusal.message}`, refusal.fix);
    const reason = whyLeftOut(rule, rules, cli.title);
    if (!reason) draft.policy.rules.push(...rule.meaning.filter(({ tool }) => tool !== 'native'));
    else draft.policy.notEnforced.push({ rule: `${rule.effect} ${rule.text}`, reason, effect: rule.effect });
    const limits = rule.effect !== 'allow' && rule.partial && !rule.skipped;
    for (const { tool, pattern } of limits ? rule.meaning : []) draft.lose(tool, pattern);
  }
  for (const { kind, key, value } of config.settings.filter((setting) => setting.file === path && !setting.skipped)) {
    if (kind === 'folder') draft.policy.directories.push(value);
    else draft.skip(key, 'only rules and folders are copied from this file');
  }
  return draft.finish();
}
