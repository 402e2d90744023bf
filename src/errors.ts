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
