import { join } from 'node:path';
import { isObject, valueAt } from '../../documents/json-value.ts';
import type { Json, JsonObject } from '../../model/entry.ts';
import type { Wanted } from '../../model/outcome.ts';
import type { Snapshot } from '../../model/place.ts';
import { jsonFile } from '../../text/quote.ts';
import type { HookObstacle, Launch, RunRequest, WrittenCli } from '../cli.ts';
import type { Dialect } from './hook-dialect.ts';
import { RECORD_NAME } from './hook-files.ts';
import type { Site } from './hook-line.ts';
import { hasOption } from './run-options.ts';

/** How one CLI takes a hook for a single run. */
export interface RunHook {
  dialect: Dialect;
  obstacles(snapshot: Snapshot): HookObstacle[];
  /** Arguments with which it runs no hook. */
  offOptions: string[];
  addTo(launch: Launch, site: Site): Launch;
}

/** The run's rules, in the shape of a record. */
export function runRecord(
  cli: string,
  { policy, folder }: Pick<RunRequest, 'policy' | 'folder'>,
  snapshot: Snapshot,
): Launch['files'] {
  const record = { items: [{ cli, id: 'run', policy: { rules: policy.rules } }], scripts: snapshot.record.scripts };
  return { [join(folder, RECORD_NAME)]: `${JSON.stringify(record)}\n` };
}

export const runSite = (cli: string, dialect: Dialect, folder: string, snapshot: Snapshot): Site => ({
  cli,
  dialect,
  level: 'run',
  folder,
  file: '',
  snapshot,
});

function withEntry(document: Json | undefined, entry: Wanted, [key, ...rest] = entry.path): Json {
  if (key === undefined) return entry.kind === 'element' ? [...[document ?? []].flat(), entry.value] : entry.value;
  return { ...(isObject(document) && document), [key]: withEntry(valueAt(document, [key]), entry, rest) };
}

/** The text of a settings file for one run. */
export const settingsWith = (base: Json | undefined, entries: Wanted[]): string =>
  jsonFile(entries.reduce<Json>((document, entry) => withEntry(document, entry), base ?? ({} as JsonObject)));

/** Adds the hook to a file of the launch, which starts as `base` if the launch has none. */
export function withDeclaration(launch: Launch, file: string, entries: Wanted[], base?: Json): Launch {
  const given = launch.files[file];
  return { ...launch, files: { ...launch.files, [file]: settingsWith(given ? JSON.parse(given) : base, entries) } };
}

/** A launch that also takes the hook, with the run's rules, or why the hook would not run. */
export async function withHook(
  cli: WrittenCli,
  launch: Launch,
  request: RunRequest,
  snapshot: Snapshot,
): Promise<Launch | { whyNot: string }> {
  if (!cli.runHook) return { whyNot: `${cli.title} takes no hook for a single run.` };
  const { dialect, obstacles, offOptions, addTo } = await cli.runHook();
  const option = offOptions.find((name) => hasOption(request.args, name));
  const whyNot = option ? `With ${option} no hook runs.` : obstacles(snapshot)[0]?.detail;
  if (whyNot) return { whyNot };
  const files = { ...launch.files, ...runRecord(cli.name, request, snapshot) };
  return addTo({ ...launch, files }, runSite(cli.name, dialect, request.folder, snapshot));
}
