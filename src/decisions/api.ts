import * as v from 'valibot';
import { CHOICES } from '../model/decision.ts';
import { assertionSchema } from '../protocol/assertion.ts';
import { recordSchema } from './record.ts';
import { standingSchema } from './standing.ts';

/* What passes between a page and the server's routes for requests. */

/** With its receipt, an answer must still fit in a frame of 64 KiB, which is Spring's limit. */
const MAX_REASON_LENGTH = 4000;

const words = v.pipe(
  v.string(),
  v.trim(),
  v.maxLength(MAX_REASON_LENGTH, `Keep it under ${MAX_REASON_LENGTH} characters`),
);

/** For a bus that lets people in with no sign-in, and for the daemon's questions. */
const typedName = v.optional(v.pipe(v.string(), v.trim(), v.maxLength(200)), '');

export const ballotSchema = v.object({
  choice: v.picklist(CHOICES),
  revision: v.string(),
  reason: v.optional(words, ''),
  /** The production target, as the approver typed it. */
  target: v.optional(v.string(), ''),
  name: typedName,
  picks: v.optional(
    v.pipe(v.array(v.pipe(v.array(words), v.maxLength(100))), v.maxLength(100)),
    [],
  ),
  standing: v.optional(standingSchema),
  acceptsClipped: v.optional(v.boolean(), false),
  /** A bundle that the request names but does not carry, as an archive in base64. */
  proofArchive: v.optional(v.string()),
  /** A passkey's signature of `approvalChallenge`, where the policy takes one. */
  assertion: v.optional(assertionSchema),
});

export type Ballot = v.InferOutput<typeof ballotSchema>;

export const revocationSchema = v.object({ reason: v.optional(words, ''), name: typedName });

/** `seenAt` is the time of the newest alarm that the person was shown. */
export const acknowledgementSchema = v.object({ seenAt: v.number(), name: typedName });

/** The server's time when it sent something. A page goes by this, and not by its own clock. */
const at = v.number();

export const recordReplySchema = v.object({ record: recordSchema, at });

export type RecordReply = v.InferOutput<typeof recordReplySchema>;

/** The messages of `v1/request-updates`, as server-sent events. */
export const updateSchema = v.variant('type', [
  /** Comes first. A page whose `settings` differ must load itself again. */
  v.object({ type: v.literal('hello'), settings: v.string() }),
  v.object({ type: v.literal('record'), record: recordSchema, at }),
  /** Every request that is still in play has been sent, bar any that are `withheld`. */
  v.object({ type: v.literal('current'), withheld: v.nullable(v.string()) }),
]);

export type Update = v.InferOutput<typeof updateSchema>;

export const historyPageSchema = v.object({
  items: v.array(v.object({ record: recordSchema })),
  cursor: v.nullable(v.string()),
  withheld: v.nullable(v.string()),
  at,
});

export type HistoryPage = v.InferOutput<typeof historyPageSchema>;

/** A person's own sign-in to an outside bus: `Bearer <token>`, or `Basic` for a broker. */
export const BUS_AUTHORIZATION = 'swarmdeck-bus-authorization';
