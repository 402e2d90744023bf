import { Refusal } from './basics/errors.ts';
import { runCommandLine } from './command-line/program.ts';
import { printError } from './command-line/ui/error.ts';
import { hasPrinted, printJson } from './command-line/ui/output.ts';

function report(error: unknown, args: string[]): number {
  const { message, fix, exitCode } =
    error instanceof Refusal ? error : new Refusal(String(error), 'This is a bug in git-setup-cli. Please report it.');
  printError(message, fix);
  const ours = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (ours.includes('--json') && !hasPrinted()) {
    printJson({ applied: false, status: 'fail', error: { message, fix: fix ?? null } });
  }
  return exitCode;
}

export async function main(args: string[]): Promise<void> {
  process.exitCode = await runCommandLine(args).catch((error) => report(error, args));
  // Output is already written, except to a Windows console, and this skips Node's slower teardown.
  if (process.platform !== 'win32') process.exit();
}
