import * as v from 'valibot';

/** What a page posts to the `watch` address: the credentials that it gave the bus, if any. */
export const handoverRequestSchema = v.object({
  token: v.optional(v.string()),
  login: v.optional(v.string()),
  passcode: v.optional(v.string()),
});

/** What the server's watcher saw, for a page that was not open at the time. */
export const handoverSchema = v.object({
  /** The server has listened without a break since then. Null while it is not listening. */
  watchingSince: v.nullable(v.number()),
  /** How long the bus has been silent. A socket that has died looks open for a while. */
  silentMs: v.optional(v.number(), 0),
  /** Why it is not listening, or cannot store what it hears, as a whole sentence. */
  problem: v.nullable(v.string()),
  /** The bus source's own inputs for each thread that holds a decision, with their arrival times. */
  entries: v.array(v.object({ at: v.number(), input: v.unknown() })),
});

export type HandoverRequest = v.InferOutput<typeof handoverRequestSchema>;
export type Handover = v.InferOutput<typeof handoverSchema>;
