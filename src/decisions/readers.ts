import * as v from 'valibot';

/** More cards than any screen shows at once. */
export const MAX_CARDS_READ = 20;

const requestId = v.pipe(v.string(), v.maxLength(2048), v.excludes('\0'));

/** The cards that one tab has on screen. */
export const readingSchema = v.object({
  page: v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/, 'Expected up to 64 letters, digits or dashes')),
  requests: v.pipe(v.array(requestId), v.maxLength(MAX_CARDS_READ)),
});

export const readersSchema = v.object({
  readers: v.array(v.object({ request: v.string(), name: v.string() })),
});

export type Reading = v.InferOutput<typeof readingSchema>;
export type Readers = v.InferOutput<typeof readersSchema>;
