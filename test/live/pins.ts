import { delimiter, join, resolve } from 'node:path';
import { isWritten } from '../../src/clis/cli.ts';
import { CLI_NAMES, loadCli } from '../../src/clis/index.ts';

const only = process.env.LIVE_CLI?.split(',');
const written = (await Promise.all(CLI_NAMES.map(loadCli))).filter(isWritten);
const proved = await Promise.all(written.map(async (cli) => ({ cli, proof: await cli.proof() })));

/** Each version that a CLI is proved against. `LIVE_CLI=codex,claude-2.1.220` picks some. */
export const PINS = proved
  .flatMap(({ cli, proof }) =>
    cli.provedAgainst.map((version) => {
      const id = `${cli.name}-${version}`;
      const folder = resolve('.agents', id);
      const PATH = [join(folder, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
      return { id, cli, proof, version, folder, PATH };
    }),
  )
  .filter(({ id, cli }) => !only || only.includes(id) || only.includes(cli.name));
