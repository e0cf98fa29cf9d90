import { STATUS_CODES } from 'node:http';
import { Refusal } from '../support/refusal.ts';

/** Most of the daemon's errors take this form. */
export function notOk(status: number, error: string, more: object = {}): Refusal {
  return new Refusal(status, { ok: false, error, ...more });
}

/** Some leave out `ok`. */
export function bareError(status: number, error: string): Refusal {
  return new Refusal(status, { error });
}

/** An unknown route and a crash are answered in plain text. */
export function genericError(status: number): Refusal {
  if (status === 404) return new Refusal(404, '404 Not Found');
  if (status === 500) return new Refusal(500, 'Internal Server Error');
  return notOk(status, STATUS_CODES[status] ?? 'refused');
}
