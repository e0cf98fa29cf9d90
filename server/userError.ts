/** An error that the user can fix. It is printed as a sentence, with no stack. */
export class UserError extends Error {
  /** 2 for wrong usage or settings, 1 when the machine stands in the way. */
  readonly exitCode: number;

  constructor(message: string, exitCode = 2) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Node's name for a system fault, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  // A failed connection to a name with several addresses has a code and an empty message.
  return (error instanceof Error && error.message) || errorCode(error) || String(error);
}
