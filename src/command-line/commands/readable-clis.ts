import { NotAttempted } from '../../basics/errors.ts';
import { isWritten, type WrittenCli } from '../../clis/cli.ts';
import { CLI_NAMES, loadCli } from '../../clis/index.ts';

/** The named CLI, or for `all` each one whose settings we can read. */
export async function readableClis(name = 'all'): Promise<WrittenCli[]> {
  const clis = await Promise.all((name === 'all' ? CLI_NAMES : [name]).map(loadCli));
  const readable = clis.filter(isWritten);
  if (readable.length > 0) return readable;
  throw new NotAttempted(`${clis[0]?.title} is plan-only: we do not read its settings.`, 'Name another CLI, or all.');
}
