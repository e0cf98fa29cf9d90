import * as v from 'valibot';

/*
 * How a page reads the server's log: one STOMP subscription, with the headers `log` and `since`
 * from its last position. Each message is JSON.
 */

export const LOG_DESTINATION = '/swarmdeck/log';

const gapSchema = v.object({ from: v.number(), to: v.number(), reason: v.string() });

/** A stored format. It holds one of `input`, `refused` and `gap`, or the first two. */
const entrySchema = v.object({
  /** What the frame was decoded to. */
  input: v.optional(v.unknown()),
  /** Why the frame could not be read. */
  refused: v.optional(v.string()),
  gap: v.optional(gapSchema),
});

export const numberedEntrySchema = v.object({
  seq: v.number(),
  at: v.number(),
  entry: entrySchema,
});

/** How the server's own link to the bus stands. */
export const busStatusSchema = v.object({
  state: v.picklist(['connecting', 'live', 'stalled', 'down', 'sign-in']),
  problems: v.array(v.object({ cause: v.string(), remedy: v.string() })),
  blindSpots: v.array(v.string()),
  facts: v.array(v.object({ label: v.string(), value: v.string(), mono: v.optional(v.boolean()) })),
  /** A request from before this time may never have been heard. */
  unbrokenSince: v.nullable(v.number()),
});

export const logMessageSchema = v.variant('type', [
  /** Comes first. `log` names the database, and the topics that this person may read in it. */
  v.object({ type: v.literal('start'), log: v.string(), gap: v.optional(gapSchema) }),
  v.object({ type: v.literal('entries'), entries: v.array(numberedEntrySchema) }),
  /** Comes once the page has caught up, and then with each change. */
  v.object({ type: v.literal('status'), status: busStatusSchema }),
]);

/** The reply of `GET v1/events`, newest last. `cursor` leads to older ones. */
export const olderEventsSchema = v.object({
  items: v.array(numberedEntrySchema),
  cursor: v.nullable(v.number()),
});

export type LogEntry = v.InferOutput<typeof entrySchema>;
export type NumberedEntry = v.InferOutput<typeof numberedEntrySchema>;
export type BusStatus = v.InferOutput<typeof busStatusSchema>;
export type LogMessage = v.InferOutput<typeof logMessageSchema>;
