import { EFFECTS } from '../../model/rule.ts';
import { Field } from './field.ts';
import type { PolicyContext, PolicyFile, PolicyFormat } from './format.ts';
import { own } from './own.ts';
import { readSource } from './syntax.ts';

export type { PolicyFile } from './format.ts';

/** In the order that they are tried. */
const FOREIGN: (() => Promise<{ format: PolicyFormat }>)[] = [
  () => import('./duo.ts'),
  () => import('./ctrlyoke.ts'),
  () => import('./warp.ts'),
];

/** Reads a policy in any known format, told apart by content. `more` reads the CLIs' own settings files. */
export async function readPolicyFile(
  bytes: Buffer,
  file: string,
  context: PolicyContext,
  more: typeof FOREIGN,
): Promise<PolicyFile> {
  const source = await readSource(bytes, file);
  const top = new Field(source, source.value);
  const start = 'A policy starts with "version: 1", then has lists named allow, ask and deny.';
  if (!top.isSet) top.fail('the file is empty.', start);
  if (!top.isMap) top.fail('this is not a policy: it has no keys.', start);
  for (const load of own.recognises(top) ? [] : [...FOREIGN, ...more]) {
    const { format } = await load();
    if (format.recognises(top)) return format.read(top, { ...context, file });
  }
  if (!own.recognises(top) && !top.has('version')) {
    top.others(['version', ...EFFECTS, 'presets', 'permissions', 'toolPermissions', 'tool_approvals']);
    top.fail('this is not a policy in any known format.', start);
  }
  return own.read(top, { ...context, file });
}
