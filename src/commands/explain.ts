import { NotAttempted } from '../errors.ts';

export async function explain(_subject: unknown, _options: unknown): Promise<number> {
  throw new NotAttempted('explain is not supported yet.');
}
