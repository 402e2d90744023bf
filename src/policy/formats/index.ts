import { Field } from './field.ts';
import type { Context, PolicyFile } from './format.ts';
import { readOwn } from './own.ts';
import { readSource } from './syntax.ts';

export type { PolicyFile } from './format.ts';

/** Reads a policy in any known format, told apart by content. `file` is only for messages. */
export async function readPolicyFile(bytes: Buffer, file: string, context: Context): Promise<PolicyFile> {
  const source = await readSource(bytes, file);
  const top = new Field(source, source.value);
  const start = 'A policy starts with "version: 1", then has lists named allow, ask and deny.';
  if (!top.isSet) top.fail('the file is empty.', start);
  if (!top.isMap) top.fail('this is not a policy: it has no keys.', start);
  return readOwn(top, context);
}
