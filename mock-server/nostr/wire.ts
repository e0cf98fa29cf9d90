import { type NostrEvent, validateEvent } from 'nostr-tools/pure';
import * as v from 'valibot';

/** Its id and signature are checked when it is acted on. */
const Event = v.custom<NostrEvent>(validateEvent);

const strings = v.optional(v.array(v.string()));

const Filter = v.object({
  ids: strings,
  authors: strings,
  kinds: v.optional(v.array(v.number())),
  '#e': strings,
  '#p': strings,
  '#q': strings,
  '#t': strings,
  since: v.optional(v.number()),
  until: v.optional(v.number()),
  limit: v.optional(v.number()),
});

export type Filter = v.InferOutput<typeof Filter>;

const subscriptionId = v.pipe(v.string(), v.minLength(1), v.maxLength(64));

export const ClientFrame = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([
    v.tuple([v.literal('EVENT'), Event]),
    v.tuple([v.literal('AUTH'), Event]),
    v.tuple([v.literal('CLOSE'), subscriptionId]),
    v.tupleWithRest([v.literal('REQ'), subscriptionId], Filter),
  ]),
);
