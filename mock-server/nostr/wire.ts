import * as v from 'valibot';

const hex = (length: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.regex(new RegExp(`^[0-9a-f]{${length}}$`)));

const Event = v.object({
  id: hex(64),
  pubkey: hex(64),
  sig: hex(128),
  created_at: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  kind: v.pipe(v.number(), v.integer()),
  tags: v.array(v.array(v.string())),
  content: v.string(),
});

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

export const RelayFrame = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([
    v.tuple([v.literal('EVENT'), subscriptionId, Event]),
    v.tuple([v.literal('EOSE'), subscriptionId]),
    v.tuple([v.literal('CLOSED'), subscriptionId, v.string()]),
    v.tuple([v.literal('OK'), v.string(), v.boolean(), v.string()]),
  ]),
);
