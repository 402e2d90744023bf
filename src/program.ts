import { Command, Option } from 'commander';
import { MODES } from './policy/policy.ts';

export function buildProgram(finish: (exitCode: number) => void): Command {
  const program = new Command('git setup-cli').exitOverride().enablePositionalOptions();
  program
    .command('explain')
    .argument('[command...]')
    .option('--edit <path>')
    .option('--write <path>')
    .option('--read <path>')
    .option('--fetch <url>')
    .addOption(new Option('--mode <mode>').choices(Object.keys(MODES)))
    .option('--trusted')
    .addOption(new Option('--expect <verdict>').choices(['allow', 'ask', 'deny', 'classifier']))
    .option('--json')
    .action(async (words, options) => finish(await (await import('./commands/explain.ts')).explain(words, options)));
  program
    .command('verify')
    .argument('[cli]')
    .option('--json')
    .action(async (cli, options) => finish(await (await import('./commands/verify.ts')).verify(cli, options)));
  return program;
}
