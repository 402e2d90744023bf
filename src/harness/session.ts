import { existsSync, readFileSync } from 'node:fs';
import type { Mode } from '../model/policy.ts';
import { type Child, startChild } from './child.ts';
import { type Model, type Protocol, serveModel } from './model.ts';
import type { Observed, Proof, TriedCall } from './proof.ts';
import { RUN_LOG, type Sandbox, STUB_TEXT, timeLimit } from './sandbox.ts';
import { type Account, lendToNobody, takeBack } from './unprivileged.ts';

/** A call that is ready to send: a path is absolute, and a file is left as good as it was. */
export interface ReadyCall extends TriedCall {
  /** For the step that makes the call. */
  id: string;
  exists: boolean;
  /** For a write. */
  content: string;
  /** For an edit. */
  oldText: string;
  newText: string;
}

/** What a driver is given for one start of its CLI. What it starts and serves is stopped for it afterwards. */
export interface Session {
  sandbox: Sandbox;
  cwd: string;
  mode: Mode | undefined;
  calls: ReadyCall[];
  serve<Body>(protocol: Protocol<Body>): Promise<Model>;
  /** Starts the CLI, directly or through `git setup-cli run`. `unprivileged` is for a mode that root may not use. */
  start(args: string[], env?: Record<string, string>, options?: { unprivileged?: boolean }): Child;
}

export interface Visit {
  /** Relative to the root. */
  cwd?: string;
  mode?: Mode;
  flags?: string[];
  calls: TriedCall[];
  /** The CLI's name and the items, to start it through `git setup-cli run`. */
  run?: string[];
}

function ready(sandbox: Sandbox, call: TriedCall, index: number): ReadyCall {
  const { tool, input } = call;
  const path = tool === 'shell' || tool === 'fetch' || tool === 'mcp' ? undefined : sandbox.path(input);
  const exists = path !== undefined && existsSync(path);
  const content = (exists && tool !== 'read' && readFileSync(path, 'utf8')) || STUB_TEXT;
  const oldText = content.trim().split('\n')[0] ?? '';
  return {
    ...call,
    id: `call_${index}`,
    input: path ?? sandbox.expand(input),
    exists,
    content,
    oldText,
    newText: `${oldText}\n`,
  };
}

/** What a CLI says of a call counts only where the call's trace bears it out. */
export function confirmed(said: Observed, { trace, approved }: TriedCall, evidence: string): Observed {
  if (trace === undefined || (approved && said.startsWith('error'))) return said;
  const shouldHaveRun = said === 'allow' || (approved === true && said === 'ask');
  if (evidence.includes(trace)) return shouldHaveRun ? said : 'allow';
  return shouldHaveRun ? `error: it was let through, but did not run: ${evidence.slice(0, 300)}` : said;
}

/** Starts the CLI once, and gives its verdict on each call. */
export async function observe(
  proof: Pick<Proof, 'command' | 'drive'>,
  sandbox: Sandbox,
  { cwd = '.', mode, flags = [], calls, run }: Visit,
): Promise<Observed[]> {
  const afterwards: (() => unknown)[] = [];
  const models: Model[] = [];
  sandbox.write({ [RUN_LOG]: '' });
  const session: Session = {
    sandbox,
    cwd: sandbox.path(cwd),
    mode,
    calls: calls.map((call, index) => ready(sandbox, call, index)),
    async serve(protocol) {
      const model = await serveModel(protocol);
      models.push(model);
      afterwards.push(model.close);
      return model;
    },
    start(given, env, { unprivileged } = {}) {
      const args = [...given, ...flags];
      const own: Account = { node: process.execPath, program: sandbox.program, PATH: sandbox.env.PATH ?? '' };
      const isLent = unprivileged && process.getuid?.() === 0;
      const { user, node, program, PATH } = isLent ? lendToNobody(sandbox, proof.command) : own;
      if (isLent) afterwards.push(() => takeBack(sandbox));
      // A long list of calls gets more time.
      const seconds = timeLimit() * Math.ceil(calls.length / 50 || 1);
      const options = {
        name: proof.command,
        cwd: session.cwd,
        env: { ...sandbox.env, PATH, ...env },
        seconds,
        ...user,
      };
      const child = run
        ? startChild(node, [program, 'run', ...run.map(sandbox.expand), '--yes', '--', ...args], options)
        : startChild(proof.command, args, options);
      afterwards.push(child.stop);
      return child;
    },
  };
  try {
    const said = await proof.drive(session);
    const log = readFileSync(sandbox.path(RUN_LOG), 'utf8');
    const evidence = (id: string): string => [...models.map(({ results }) => results.get(id)?.text), log].join('\n');
    return session.calls.map((call, index) =>
      confirmed(said[index] ?? 'error: the call was never made', call, evidence(call.id)),
    );
  } finally {
    for (const action of afterwards.reverse()) await action();
  }
}
