import type { Setting } from '../../model/config.ts';
import type { Code, Finding } from '../../model/finding.ts';
import { absolute, within } from '../../text/path.ts';
import { type Audited, appliesOnceTrusted, isInProject } from './audited.ts';
import { committedCredentials } from './credentials.ts';

const findingOn = ({ key, value, file, line }: Setting, code: Code, detail: string, remedy = ''): Finding => ({
  code,
  name: value ? `${key}: ${value}` : key,
  detail,
  remedy,
  file,
  line: line(),
});

const startsCode = ({ kind, looseness = 0 }: Setting): boolean =>
  looseness >= 0 && (kind === 'hook' || kind === 'mcp-server' || kind === 'program');

function riskOf({ kind, value, risk }: Setting, { snapshot: { cwd, home } }: Audited): string | undefined {
  const holdsHome =
    kind === 'folder' && within(absolute(value.replace(/^\$\{?HOME\}?/, '~'), cwd, home), home) !== undefined;
  return risk ?? (holdsHome && !value.startsWith('.') ? 'opens your whole home folder to the agent' : undefined);
}

async function judge(setting: Setting, audited: Audited): Promise<Finding | undefined> {
  const { kind } = setting;
  const inProject = isInProject(setting);
  const risk = riskOf(setting, audited);
  // What else is in the user's own files is their own choice.
  if (risk && (inProject || kind === 'mode' || kind === 'sandbox')) {
    const remedy = inProject
      ? 'Remove it, unless you put it there and mean it.'
      : 'Remove it, or choose a stricter value.';
    return findingOn(
      setting,
      kind === 'mode' ? 'risky-mode' : 'risky-setting',
      `It ${risk}.`,
      setting.remedy ?? remedy,
    );
  }
  const mayFailOpen = kind === 'hook' && setting.blocks && !setting.failsClosed;
  if (!startsCode(setting) || !(inProject || mayFailOpen)) return undefined;
  const { downloadsCode, whyFailsOpen } = await import('./hook-command.ts');
  if (inProject && downloadsCode(setting, audited.snapshot)) {
    const remedy = 'Remove it, or keep the script in the repository, where it can be read.';
    return findingOn(setting, 'risky-setting', 'It downloads code and runs it, with no prompt.', remedy);
  }
  const failure = mayFailOpen && whyFailsOpen(setting, audited);
  if (failure) return findingOn(setting, 'hook-fails-open', failure.detail, failure.remedy);
  const verb = /^(?:http|ws)s?:\/\//.test(setting.value) ? 'connects to' : 'starts';
  return inProject ? findingOn(setting, 'runs-code', `${audited.cli.title} ${verb} it.`) : undefined;
}

/** Settings that wait for trust count: trusting the folder is the step that a person is about to take. */
export async function settingFindings(audited: Audited): Promise<Finding[]> {
  const theirs = audited.config.settings.filter(
    (setting) => appliesOnceTrusted(setting) && !audited.ours.hasSetting(setting),
  );
  const findings = await Promise.all(theirs.map((setting) => judge(setting, audited)));
  return [...committedCredentials(audited), ...findings.filter((finding) => finding !== undefined)];
}
