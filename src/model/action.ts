import type { Answer } from './decision.ts';
import type { ThreadAction } from './thread.ts';

export interface CommandDraft {
  agentId: string;
  action: string;
  instruction: string;
  /** Blank unless the command acts on an environment. */
  environment: string;
  host: string;
  timeoutMs: number;
  /** As for an answer: the sender's name if not signed in, and the target if it is production. */
  name: string;
  typedTarget: string;
}

/** All that a person can ask of a source. The ids are the protocol's own. */
export type Action =
  | { type: 'answer'; answer: Answer }
  /** Sends an unconfirmed answer again, as the same answer. */
  | { type: 'resend-answer'; decisionKey: string }
  /** `seenAt` is the time of the alarm that was shown. `name` is as for an answer. */
  | { type: 'acknowledge-alarm'; decisionKey: string; seenAt?: number; name?: string }
  /** Takes back an approval whose run has not started. */
  | { type: 'revoke'; decisionKey: string; reason: string; name: string }
  | { type: 'open-approval'; approvalId: string }
  | { type: 'create-record'; agentId: string }
  | { type: 'send-command'; command: CommandDraft }
  | { type: 'retry-command'; taskId: string }
  | { type: 'roll-call' }
  | { type: 'follow-workflow'; workflowId: string; follow: boolean }
  /** Fetch events that the backend holds and this browser does not. */
  | { type: 'load-older-events' }
  /** Poll now: the page has just changed something over REST. */
  | { type: 'refresh' }
  | ThreadAction;

/**
 * `id` names what the action made or opened: a record, a task, a decision. `waitsAs` is the
 * id of the request that must be approved before a command is sent.
 */
export type Outcome = { ok: true; id?: string; waitsAs?: string } | Failure;

export interface Failure {
  ok: false;
  reason: string;
}

/** Unlike any other failure, this one does not mean that nothing was done. */
export const NO_REPLY = 'No reply came from the Swarmdeck server.';

export function failure(reason: string): Failure {
  return { ok: false, reason };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** These send nothing and change nothing on a backend, so a read-only console allows them. */
const HARMLESS: ReadonlySet<Action['type']> = new Set([
  'acknowledge-alarm',
  'open-approval',
  'follow-workflow',
  'load-older-events',
  'refresh',
  'watch-thread',
  'discard-note',
  'change-thread-setting',
]);

export function isWrite(action: Action): boolean {
  return !HARMLESS.has(action.type);
}
