/** Something is unsafe or failed. The user sees the cause and the fix, never a stack trace. */
export class Refusal extends Error {
  readonly exitCode: number = 1;

  constructor(
    cause: string,
    readonly fix?: string,
  ) {
    super(cause);
  }
}

/** A usage error, a declined plan or an unsupported item. */
export class NotAttempted extends Refusal {
  override readonly exitCode: number = 2;
}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export interface SyntaxProblem {
  line: number;
  cause: string;
  fix: string;
}

export const refusalAt = (file: string, { line, cause, fix }: SyntaxProblem): Refusal =>
  new Refusal(`${file}:${line}: ${cause}.`, fix);

/** For a `catch` that expects only a refusal. Any other error goes on. */
export function refusalIn(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}

export function orRefusal<T>(action: () => T): T | Refusal {
  try {
    return action();
  } catch (error) {
    return refusalIn(error);
  }
}

export function unlessRefused<T>(action: () => T): T | undefined {
  const result = orRefusal(action);
  return result instanceof Refusal ? undefined : result;
}

/** The refusal that a check ends in, if any. */
export const refusalOf = (check: () => unknown): Refusal | undefined => orRefusal(() => void check());
