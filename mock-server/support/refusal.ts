/** An HTTP error reply. Throw it from a route, or from anything that a route calls. */
export class RouteError extends Error {
  readonly status: number;
  /** Sent as plain text if it is a string, and otherwise as JSON. */
  readonly body: unknown;

  constructor(status: number, body: unknown) {
    super(`${status} ${JSON.stringify(body)}`);
    this.status = status;
    this.body = body;
  }
}
