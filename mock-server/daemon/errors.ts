import { STATUS_CODES } from 'node:http';
import { RouteError } from '../support/refusal.ts';

/** Most of the daemon's errors take this form. */
export function notOk(status: number, error: string, more: object = {}): RouteError {
  return new RouteError(status, { ok: false, error, ...more });
}

/** Some leave out `ok`. */
export function bareError(status: number, error: string): RouteError {
  return new RouteError(status, { error });
}

/** An unknown route and a crash are answered in plain text. */
export function genericError(status: number): RouteError {
  if (status === 404) return new RouteError(404, '404 Not Found');
  if (status === 500) return new RouteError(500, 'Internal Server Error');
  return notOk(status, STATUS_CODES[status] ?? 'refused');
}
