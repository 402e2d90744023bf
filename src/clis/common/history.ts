import * as v from 'valibot';
import type { Call } from '../../model/call.ts';
import type { PastCall } from '../../model/history.ts';
import type { Place } from '../../model/place.ts';

/** Where a reader puts the calls of one session. An outcome often comes in a later record than its call. */
export interface PastSession {
  /** Where the agent is, for records that do not say. */
  folder: string;
  /** While this is so, a call that ran had nobody's approval. */
  promptsOff?: boolean;
  /** A second call with the same id replaces the first. */
  add(id: string, call: PastCall): void;
  find(id: string): PastCall | undefined;
}

export interface HistoryReader {
  /** Folders with `.jsonl` files at any depth. `project` is the folder of their calls, where the records lack it. */
  folders?(place: Place): { path: string; project?: string }[];
  /** A SQLite file, and a query whose rows are `directory` and the JSON text `data`. */
  database?(place: Place): { path: string; query: string };
  /** Only a line that this matches is parsed. */
  marks: RegExp;
  /** Finds the ids of the calls that a line answers. Such lines are long, so they are parsed only for a call that we keep. */
  answers?: RegExp;
  /** Throws for a record of a shape that it does not know. */
  read(record: unknown, session: PastSession): void;
}

/** A tool's arguments. */
export const ARGUMENTS = v.record(v.string(), v.unknown());

export const checkedText = (value: unknown): string => v.parse(v.string(), value);

/** The call for a tool that is named `mcp__server__tool`. */
export const mcpCall = (name: string): Call | undefined =>
  name.startsWith('mcp__') ? { tool: 'mcp', input: name.slice('mcp__'.length) } : undefined;

export function settle(session: PastSession, id: string, outcome: PastCall['outcome'] | undefined): void {
  const call = session.find(id);
  if (call && outcome && call.outcome !== 'declined') call.outcome = outcome;
}
