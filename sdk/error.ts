export type ErrorCode =
  /** No server answers, or it is not clear which one is meant. */
  | 'unreachable'
  /** The token is missing, malformed or refused. */
  | 'bad-token'
  /** The server refused what was sent. The message says why. */
  | 'refused'
  /** The receipt is not signed by a trusted key, or is for another request. */
  | 'bad-receipt'
  /** The request was not approved, or its approval was revoked. */
  | 'not-approved'
  /** The approval is out of date, or another run has used it. */
  | 'spent';

/**
 * What the SDK throws. Its message is a sentence for a person, and its `code` is for a program.
 *
 * @example
 * try {
 *   agent = await connect();
 * } catch (error) {
 *   if (error instanceof SwarmdeckError && error.code === 'unreachable') startServer();
 * }
 */
export class SwarmdeckError extends Error {
  override readonly name: string = 'SwarmdeckError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function hasCode(error: unknown, code: ErrorCode): error is SwarmdeckError {
  return error instanceof SwarmdeckError && error.code === code;
}
