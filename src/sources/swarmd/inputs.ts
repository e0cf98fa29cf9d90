import * as v from 'valibot';
import { digestOf } from '../../protocol/digest.ts';
import { eventSchema } from '../../sessions/event.ts';
import {
  sequenceNumber,
  text,
  textOrNull,
  texts,
  time,
  timeOrNull,
} from '../../sessions/fields.ts';
import { progressSchema } from '../../sessions/progress.ts';
import { claimSchema, projectSchema, sessionSchema, taskSchema } from './rest/state.ts';

// What the journal stores for the daemon. samples/inputs-v1.json holds one of each kind, and every
// release must be able to read it.

/** What a model reviewer made of a request. */
export const reviewSchema = v.object({ state: text, decision: textOrNull, reason: textOrNull });

/** Something that the daemon lists as waiting for an answer. */
const askSchema = v.object({
  via: v.picklist(['run', 'interactive', 'question']),
  id: v.string(),
  runId: textOrNull,
  sessionId: textOrNull,
  task: textOrNull,
  /** Null for a question. */
  tool: textOrNull,
  input: v.unknown(),
  /** The input as JSON text, where it holds a number that would not survive being stored. */
  exactInput: v.optional(v.string()),
  /** The call in one line, or the text of a question. */
  display: text,
  options: texts,
  reason: textOrNull,
  rule: textOrNull,
  askedAt: time,
  terminalAt: timeOrNull,
  review: v.nullable(reviewSchema),
  /** The asker and project at the time, so that a later rename does not change history. */
  origin: v.object({
    name: text,
    parents: texts,
    projectId: textOrNull,
    project: textOrNull,
    branch: textOrNull,
    folder: textOrNull,
  }),
});

const givenAnswerSchema = v.object({
  choice: v.picklist(['approve', 'deny', 'reply', 'hand-back']),
  text: v.string(),
  picks: v.array(v.array(v.string())),
  name: v.string(),
  revision: v.string(),
});

const answerStepSchema = v.picklist([
  /** The daemon replied with a success. */
  'sent',
  /** It says that the agent has the answer. */
  'delivered',
  /** No reply came, or no evidence followed one. */
  'silent',
  /** The request was already closed. */
  'late',
  'refused',
]);

export const inputSchema = v.variant('kind', [
  v.object({ kind: v.literal('event'), event: eventSchema }),

  /** The stream is read from after this event. What came before is not replayed. */
  v.object({ kind: v.literal('start'), after: sequenceNumber }),

  /** The daemon has a new database, in which numbering starts again. */
  v.object({ kind: v.literal('reset') }),

  /** The rows that differ from the last poll, as of event `seq`. */
  v.object({
    kind: v.literal('poll'),
    seq: sequenceNumber,
    projects: v.array(projectSchema),
    sessions: v.array(sessionSchema),
    claims: v.array(claimSchema),
    /** The sessions of runs that the daemon no longer has. A restart ends them with no event. */
    endedRuns: v.optional(v.array(v.string())),
  }),

  v.object({
    kind: v.literal('tasks'),
    projectId: v.string(),
    changed: v.array(taskSchema),
    gone: v.array(v.string()),
  }),

  /** In a recording: a session as it stood at the span's start. */
  v.object({
    kind: v.literal('session'),
    id: v.string(),
    projectId: v.string(),
    firstSeenAt: v.number(),
    runTask: v.nullable(v.string()),
    listed: v.nullable(v.object({ session: sessionSchema, seq: sequenceNumber })),
    heard: v.nullable(progressSchema),
  }),

  v.object({ kind: v.literal('listed'), ask: askSchema }),

  /** An ask left the list. Whatever closed it is at or before event `seq`. */
  v.object({ kind: v.literal('unlisted'), ref: v.string(), seq: sequenceNumber }),

  /** The open asks came from the journal, and the daemon has yet to confirm them. */
  v.object({ kind: v.literal('restored') }),

  v.object({ kind: v.literal('answer'), ref: v.string(), answer: givenAnswerSchema }),

  v.object({
    kind: v.literal('answer-step'),
    ref: v.string(),
    step: answerStepSchema,
    detail: v.nullable(v.string()),
  }),
]);

export type Input = v.InferOutput<typeof inputSchema>;
export type InputOf<Kind extends Input['kind']> = Extract<Input, { kind: Kind }>;
export type Ask = v.InferOutput<typeof askSchema>;
export type GivenAnswer = v.InferOutput<typeof givenAnswerSchema>;
export type AnswerStep = v.InferOutput<typeof answerStepSchema>;

/** Names an ask within one database. Only a run's own requests are sure to have distinct ids. */
export function refOf({ via, runId, id }: Pick<Ask, 'via' | 'runId' | 'id'>): string {
  return via === 'run' ? `run/${runId}/${id}` : `${via}/${id}`;
}

/**
 * A digest of the masked ask. A restarted daemon may give an id again, and the same call is then
 * another request, so the time is part of it.
 */
export function revisionOf(ask: Omit<Ask, 'origin'>): string {
  const { tool, input, exactInput, display, sessionId, askedAt } = ask;
  return digestOf([tool, exactInput ?? JSON.stringify(input), display, sessionId, askedAt]);
}
