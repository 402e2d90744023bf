import { NotAttempted } from '../errors.ts';

export async function verify(_subject: unknown, _options: unknown): Promise<number> {
  throw new NotAttempted('verify is not supported yet.');
}
