import type { Guardrails } from '../../../model/config.ts';
import { TASK_STATUSES } from '../../../model/task.ts';
import type { Acknowledgement, AnswerRecord, BusEvent, UnreadableRequest } from '../input.ts';
import { compareText } from '../order.ts';
import { hasFlag, statusOf } from '../tasks/step.ts';

export type RequestInput = BusEvent | UnreadableRequest | AnswerRecord | Acknowledgement;

/** An input that bears on requests, with all that the rules need to judge it. */
export interface Entry {
  input: RequestInput;
  /** Its time as the rules count it. */
  at: number;
  /** Those in force when it arrived. */
  guardrails: Guardrails;
  /** How many things had been done from this console when it arrived. It breaks ties in time. */
  turn: number;
  isFromOldJournal?: boolean;
}

/** A quick test that lets most traffic pass the rules by. */
export function bearsOnRequests(event: BusEvent): boolean {
  const { type, answer, seq } = event;
  if (seq !== undefined) return false;

  const isReport = type !== 'task.progress' && statusOf(type) !== null;
  return isReport || answer !== undefined || hasFlag(event, 'awaits-approval');
}

/** The event that an input follows from, if it names one. */
export function causeOf(input: RequestInput): string | undefined {
  if (input.kind === 'attempt') return input.event?.parent;
  return input.kind === 'event' ? input.parent : undefined;
}

/** The order under a held clock. Among events, arrival plays no part in it. */
export function compareEntries(first: Entry, second: Entry): number {
  return (
    first.at - second.at ||
    first.turn - second.turn ||
    rankOf(first.input) - rankOf(second.input) ||
    compareText(idOf(first.input), idOf(second.input))
  );
}

export function idOf(input: RequestInput): string {
  if (input.kind === 'attempt') return input.answerId;
  return input.kind === 'alarm-acknowledged' ? '' : input.id;
}

function rankOf(input: RequestInput): number {
  if (input.kind !== 'event') return -1;

  // An answer falls between a request and its acknowledgement.
  const status = statusOf(input.type);
  return status === null ? 0.5 : TASK_STATUSES.indexOf(status);
}
