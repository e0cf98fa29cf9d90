import * as v from 'valibot';

/**
 * Four times what common relays allow an event, and at three bytes a character still within the
 * megabyte that the WebAssembly signature check can hold.
 */
export const MAX_FRAME_CHARACTERS = 262_144;

const text = v.optional(v.string(), '');

const frameSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([
    v.tuple([v.literal('EVENT'), v.string(), v.unknown()]),
    v.tuple([v.literal('EOSE'), v.string()]),
    v.tuple([v.literal('OK'), v.string(), v.boolean(), text]),
    v.tuple([v.literal('CLOSED'), v.string(), text]),
    v.tuple([v.literal('AUTH'), v.string()]),
    v.tuple([v.literal('NOTICE'), v.string()]),
  ]),
);

export type Frame = v.InferOutput<typeof frameSchema>;

/** Null for what is not JSON, or is a message that this client has no use for. */
export function parseFrame(data: unknown): Frame | null {
  const parsed = v.safeParse(frameSchema, data, { abortEarly: true });
  return parsed.success ? parsed.output : null;
}

/** What to do after a relay's refusal, going by the prefix that NIP-01 gives its text. */
export function remedyFor(refusal: string): 'retry' | 'authenticate' | 'give-up' {
  if (refusal.startsWith('auth-required:')) return 'authenticate';
  return /^(rate-limited|error):/.test(refusal) ? 'retry' : 'give-up';
}
