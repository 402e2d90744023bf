import { Refusal } from '../../../src/basics/errors.ts';
import { CLI_NAMES, loadSettingsFormat } from '../../../src/clis/index.ts';
import { ruleText } from '../../../src/engine/rules/text.ts';
import { readPolicyFile } from '../../../src/policy/formats/index.ts';
import { PRESETS as TABLES } from '../../../src/policy/presets.ts';

export const PRESETS = Object.keys(TABLES);

/** Text and bytes are read as they are, anything else as JSON. */
export function read(content, file = 'policy') {
  const raw = typeof content === 'string' || Buffer.isBuffer(content);
  const bytes = Buffer.from(raw ? content : JSON.stringify(content, null, 2));
  return readPolicyFile(bytes, file, { presets: PRESETS, clis: CLI_NAMES, root: '/repo', home: '/home/me' }, [
    loadSettingsFormat,
  ]);
}

/** What a file gives, a line each. */
export async function summary(content, file) {
  const { rules, directories, notEnforced } = await read(content, file);
  return [
    ...rules.map((rule) => `${rule.effect} ${ruleText(rule)}`),
    ...directories.map((folder) => `folder ${folder}`),
    ...notEnforced.map(({ rule }) => `not enforced: ${rule}`),
  ];
}

/** The cause and the fix, or undefined if the file is read. */
export const refusal = (content) =>
  read(content).then(
    () => undefined,
    (error) => {
      if (!(error instanceof Refusal)) throw error;
      return `${error.message} ${error.fix}`;
    },
  );

/** Built in pieces, so that no scanner takes it for a real one. */
export const SECRET = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
