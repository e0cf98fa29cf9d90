import * as v from 'valibot';
import { KEY_LISTS, POLICIES } from '../../model/thread.ts';
import { maskText } from '../../protocol/mask/index.ts';
import { eventSchema, hexId, type NostrEvent } from './nostr/event.ts';

export const OUTBOX_VERSION = 1;

export const settingChangeSchema = v.variant('name', [
  v.object({ name: v.literal('viewer'), value: v.nullable(hexId) }),
  v.object({
    name: v.literal('policy'),
    rootId: v.optional(hexId),
    value: v.nullable(v.picklist(POLICIES)),
  }),
  v.object({ name: v.literal('answer'), rootId: hexId, value: v.string() }),
  v.object({ name: v.picklist(KEY_LISTS), entry: hexId, listed: v.boolean() }),
  v.object({ name: v.literal('relays'), entry: v.string(), listed: v.boolean() }),
]);

/** What the journal stores for this source. `samples/` holds inputs that must stay readable. */
export const inputSchema = v.variant('type', [
  /** An event whose id and signature held. Its secrets are masked, so it may no longer verify. */
  v.object({ type: v.literal('event'), event: eventSchema, relay: v.string() }),

  /** Another relay served an event that is already held. */
  v.object({ type: v.literal('served'), id: hexId, relay: v.string() }),

  /** The outbox: a note signed here, exactly as signed, and the relays that it is meant for. */
  v.object({
    type: v.literal('queued'),
    version: v.literal(OUTBOX_VERSION),
    event: eventSchema,
    relays: v.array(v.string()),
  }),

  /** A relay's final refusal of a queued note. An acceptance is stored as `served`. */
  v.object({ type: v.literal('refused'), id: hexId, relay: v.string(), reason: v.string() }),

  /** A note that every relay refused is queued again, or given up. */
  v.object({ type: v.literal('retried'), id: hexId, relays: v.array(v.string()) }),
  v.object({ type: v.literal('discarded'), id: hexId }),

  /** Of two changes to one setting, the greater serial wins. */
  v.object({ type: v.literal('setting'), serial: v.number(), change: settingChangeSchema }),
]);

export type Input = v.InferOutput<typeof inputSchema>;

export function masked(event: NostrEvent): NostrEvent {
  return {
    ...event,
    content: maskText(event.content),
    tags: event.tags.map((tag) => tag.map(maskText)),
  };
}
