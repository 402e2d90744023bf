import { basename, dirname, join } from 'node:path';
import type { History } from '../../model/history.ts';
import type { NamedItem } from '../../model/item.ts';
import type { Snapshot } from '../../model/place.ts';
import type { Mode } from '../../model/policy.ts';
import { EFFECTS } from '../../model/rule.ts';
import { HOOKS, LEARNED, SANDBOX, TEAM_POLICY } from '../../policy/item.ts';
import { absolute, within } from '../../text/path.ts';

/** The ITEM flags of the command line. */
export interface ItemOptions {
  allowlist?: boolean;
  preset?: string[];
  policy?: string[];
  addDir?: string[];
  /** `true` if it came with no value. */
  mode?: Mode | true;
  allow?: string[];
  ask?: string[];
  deny?: string[];
  learn?: boolean;
  /** What `--learn` learns from. Absent means no history. */
  history?: History;
  /** What it found, by the CLI's name. One pass serves all the CLIs, so it is done before their items are read. */
  learned?: Record<string, NamedItem>;
  sandbox?: boolean;
  /** False with `--no-hooks`. */
  hooks?: boolean;
  repair?: boolean;
  prune?: boolean;
  trust?: boolean;
  except?: string[];
  /** The CLIs were named as `all`, so a policy file is applied only to those that it is meant for. */
  all?: boolean;
  /** Lets the user tick rows. Absent where nobody can be asked, and the rows then stay as they are offered. */
  choose?<T>(question: string, choices: Choice<T>[]): Promise<T[]>;
}

export interface Choice<T> {
  title: string;
  description?: string;
  selected: boolean;
  value: T;
}

const ITEMS = [
  'allowlist',
  'preset',
  'policy',
  'addDir',
  'mode',
  ...EFFECTS,
  'learn',
  'sandbox',
  'hooks',
  'repair',
  'prune',
] as const;

export const namesAnItem = (options: ItemOptions): boolean => ITEMS.some((key) => options[key]);

/** Relative to the root where it can be, so that the id outlives a move. The file need not exist. */
export function policyId(file: string, { cwd, home, checkout, disk, scope }: Snapshot): string {
  const typed = absolute(file, cwd, home);
  const path = join(disk.realpath(dirname(typed)) ?? dirname(typed), basename(typed));
  return `policy:${(scope === 'repository' && within(checkout, path)) || path}`;
}

export const folderId = (folder: string, { cwd, home, disk }: Snapshot): string => {
  const typed = absolute(folder, cwd, home);
  return `add-dir:${disk.realpath(typed) ?? typed}`;
};

/** The ids of the named items, single rules aside. Nothing is read, so this serves an undo after a file has gone. */
export const idsOf = (options: ItemOptions, snapshot: Snapshot): string[] => [
  ...new Set([
    ...(options.allowlist ? ['allowlist'] : []),
    ...(options.preset ?? []).map((name) => `preset:${name}`),
    ...(options.policy ?? []).map((file) => policyId(file, snapshot)),
    ...(options.addDir ?? []).map((folder) => folderId(folder, snapshot)),
    ...(options.mode ? ['mode'] : []),
    ...(options.learn ? [LEARNED] : []),
    ...(options.sandbox ? [SANDBOX] : []),
    ...(options.repair ? ['repair'] : []),
    ...(options.hooks ? [HOOKS] : []),
  ]),
];

export const TEAM_ITEM = `policy:${TEAM_POLICY}`;

export const hasTeamPolicy = ({ scope, disk, checkout }: Snapshot): boolean =>
  scope === 'repository' && disk.stat(join(checkout, TEAM_POLICY)) !== undefined;

/** The inverse of `policyId`. Undefined for any other item. */
export const policyFileOf = (id: string): string | undefined => /^policy:(.*)/s.exec(id)?.[1];
