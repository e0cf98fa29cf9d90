import * as v from 'valibot';

const JsonText = v.pipe(v.string(), v.parseJson());

/** The value of JSON text, or undefined where the text is not JSON. */
export function parseJson(text: string): unknown {
  return read(JsonText, text);
}

/** `value` as the schema reads it, or undefined where it does not fit. */
export function read<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): v.InferOutput<Schema> | undefined {
  const result = v.safeParse(schema, value);
  return result.success ? result.output : undefined;
}

export const FilledText = v.pipe(v.string(), v.regex(/\S/));

/** Both backends treat an optional field of the wrong type as absent. */
export const OptionalText = v.fallback(v.optional(v.string()), undefined);
export const OptionalNumber = v.fallback(v.optional(v.number()), undefined);

export const JsonObject = v.record(v.string(), v.unknown());

export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
