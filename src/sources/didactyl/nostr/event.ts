import * as v from 'valibot';

export const KIND = {
  profile: 0,
  note: 1,
  follows: 3,
  deletion: 5,
  comment: 1111,
  relayList: 10_002,
  auth: 22_242,
} as const;

export const HEX_ID = /^[0-9a-f]{64}$/;

export const hexId = v.pipe(v.string(), v.regex(HEX_ID));

export const eventSchema = v.object({
  id: hexId,
  pubkey: hexId,
  created_at: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  kind: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(65_535)),
  tags: v.array(v.array(v.string())),
  content: v.string(),
  sig: v.pipe(v.string(), v.regex(/^[0-9a-f]{128}$/)),
});

export type NostrEvent = v.InferOutput<typeof eventSchema>;

/** An event before it is dated and signed. */
export type Draft = Pick<NostrEvent, 'kind' | 'tags' | 'content'>;

/** Some clients reply only with comments (NIP-22), so those are notes too. */
export function isNote({ kind }: Draft): boolean {
  return kind === KIND.note || kind === KIND.comment;
}

/** The value of the first tag with this name. */
export function tagValue(event: Draft, name: string): string | undefined {
  return event.tags.find((tag) => tag[0] === name)?.[1];
}

export function tagValues(event: Draft, name: string): string[] {
  return event.tags.flatMap(([tagName, value]) => (tagName === name && value ? [value] : []));
}

/** The values of these tags that are well-formed ids or keys, without repeats. */
export function taggedIds(event: Draft, name: string): string[] {
  return [...new Set(tagValues(event, name).filter((value) => HEX_ID.test(value)))];
}
