import { spawnSync } from 'node:child_process';
import { PROGRAM, type Scratch } from '../scratch.ts';

/** The docs are made from what the built program prints, so that they cannot disagree with it. */
export const output = ({ root, env }: Scratch, args: string[], input = ''): string =>
  spawnSync(process.execPath, [PROGRAM, ...args], { cwd: root, env, input, encoding: 'utf8' }).stdout;

export const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
