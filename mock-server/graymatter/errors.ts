import { STATUS_CODES } from 'node:http';
import { RouteError } from '../support/refusal.ts';

/** An error in the form that Spring gives them. */
export function springError(status: number, message?: string): RouteError {
  const error = STATUS_CODES[status];
  const timestamp = new Date().toISOString();
  return new RouteError(status, { status, error, message: message ?? error, timestamp });
}
