import { unlessRefused } from '../../basics/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { shortPath } from '../../text/path.ts';
import { hasRandomRun } from '../../text/secrets/value.ts';
import { holdsSecret, maskSecrets } from '../../text/secrets.ts';
import { type Audited, isInProject, isTracked } from './audited.ts';

/** A long run, a quoted password, or a login to a remote host. `postgres:postgres@localhost` is nobody's secret. */
const CANDIDATE = /(?<=password"? ?[:=] ?")[^\s"]{10,}|[\w-]{20,}|\/\/[^\s"@/]+@(?!host\.docker)[\w-]+\.[a-z]/gi;

const isMixed = (text: string): boolean => [/[a-z]/, /[A-Z]/, /\d/, /[^\w-]/].every((kind) => kind.test(text));

const candidatesIn = (text: string): string[] =>
  [...new Set(text.match(CANDIDATE))].filter((part) => /^\/\/.*@/.test(part) || hasRandomRun(part) || isMixed(part));

function credentialsIn(text: string): string[] {
  const candidates = candidatesIn(text);
  if (candidates.length === 0 || !holdsSecret(text)) return [];
  const masked = maskSecrets(text);
  return candidates.filter((part) => !masked.includes(part));
}

/** Under any key, read by the CLI or not. One in a rule is a finding of its own. */
export function committedCredentials(audited: Audited): Finding[] {
  const { config, snapshot, targets } = audited;
  const files = new Set([...config.files, ...config.settings].filter(isInProject).map(({ file }) => file));
  return [...files].flatMap((file) => {
    // A target is often large, and git has been asked about it already.
    if (targets.has(file) && !isTracked(file, audited)) return [];
    const text = unlessRefused(() => snapshot.disk.read(file))?.toString() ?? '';
    if (candidatesIn(text).length === 0) return [];
    const lines = text.split('\n');
    // A command's words may each have a line, as `--api-key` and its value do.
    const commands = config.settings.flatMap((setting) => (setting.file === file ? setting.value : []));
    const found = [...new Set([...lines, ...commands].flatMap(credentialsIn))].filter(
      (credential) => !config.rules.some((rule) => rule.text.includes(credential)),
    );
    if (found.length === 0 || !isTracked(file, audited)) return [];
    const places = found.map((credential) =>
      Math.max(
        lines.findIndex((line) => line.includes(credential)),
        0,
      ),
    );
    return Array.from(
      new Set(places),
      (index): Finding => ({
        code: 'risky-setting',
        name: shortPath(file, snapshot),
        detail: 'This line holds a credential in plain text, in a tracked file.',
        remedy: 'Rotate the credential, and take it from an environment variable.',
        file,
        line: index + 1,
      }),
    );
  });
}
