import { Refusal } from '../basics/errors.ts';
import { type Child, lastWords } from './child.ts';
import type { Model, Step, ToolResult } from './model.ts';
import type { Observed } from './proof.ts';
import type { ReadyCall, Session } from './session.ts';

/** What differs between the CLIs that take one prompt, ask nobody, and exit. */
export interface Headless {
  model: Model;
  /** The last step has the call's id. */
  stepsOf(call: ReadyCall): Step | Step[];
  start(): Child;
  verdictOf(result: ToolResult): Observed;
}

export async function driveHeadless(
  { calls }: Session,
  { model, stepsOf, start, verdictOf }: Headless,
): Promise<Observed[]> {
  model.play(calls.flatMap((call) => stepsOf(call)));
  const ended = await start().finish();
  // Under load a CLI may exit before it has printed its last events, but the model has been told of each result.
  return calls.map(({ id }) => {
    const result = model.results.get(id);
    if (!result) throw new Refusal(`the CLI did not take the scripted steps: ${lastWords(ended)}`);
    return verdictOf(result);
  });
}
