import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordIn } from '../../src/hook/record.ts';
import { recordBytes } from '../../src/host/record-file.ts';
import { emptyRecord } from '../../src/plan/record.ts';
import { tempFolder } from '../support/repo.ts';

const CLIS = ['codex', 'claude', 'qwen'];
const rulesOf = (cli) => [{ effect: 'deny', tool: 'shell', pattern: `${cli} "},\n\u2028 *` }];
const items = CLIS.map((cli) => ({ cli, id: 'a', policy: { rules: rulesOf(cli), directories: [] } }));
const written = String(recordBytes({ ...emptyRecord(), items }));

test.each([
  ['as written', written],
  ['with CRLF and a BOM', `\ufeff${written.replaceAll('\n', '\r\n')}`],
  ['indented by another program', JSON.stringify(JSON.parse(written), null, 2)],
  ['on one line', JSON.stringify(JSON.parse(written))],
])("a record %s gives each CLI's hook its own rules, and every CLI's name", (_, text) => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'record.json'), text);
  for (const cli of CLIS) expect(recordIn(folder, cli)).toMatchObject({ rules: rulesOf(cli), clis: CLIS });
  expect(recordIn(folder, 'gemini')).toBeUndefined();
});
