import { STATUS_CODES } from 'node:http';
import { Refusal } from '../support/refusal.ts';

/** An error in the form that Spring gives them. */
export function springError(status: number, message?: string): Refusal {
  const error = STATUS_CODES[status];
  const timestamp = new Date().toISOString();
  return new Refusal(status, { status, error, message: message ?? error, timestamp });
}
