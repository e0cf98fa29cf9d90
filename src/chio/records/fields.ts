/** The field types that Chio's records are made of, and the one place where a record is read. */

import * as v from 'valibot';
import { isObject, type Json, JsonError, parseJson } from '../json.ts';
import { type Detail, Refused, unlessRefused } from '../refusal.ts';

export const MAX_U32 = 2 ** 32 - 1;
export const MAX_U64 = 2n ** 64n - 1n;

export type Field<Output> = v.GenericSchema<unknown, Output>;

function unsigned(limit: bigint): Field<bigint> {
  const message = `must be a whole number from 0 to ${limit}, in plain digits`;
  return v.pipe(v.bigint(message), v.maxValue(limit, message));
}

export const text = v.string();
export const texts = v.array(text);
export const u64 = unsigned(MAX_U64);
export const u32: Field<number> = v.pipe(unsigned(BigInt(MAX_U32)), v.transform(Number));

/** Absent and null mean the same, and neither is signed. */
export function maybe<Output>(
  field: Field<Output>,
): v.OptionalSchema<Field<Output | undefined>, undefined> {
  return v.optional(
    v.pipe(
      v.nullable(field),
      v.transform((value) => value ?? undefined),
    ),
  );
}

/** A list that is left out of the signed bytes when it is empty. */
export function listUnlessEmpty<Output>(
  entry: Field<Output>,
): v.OptionalSchema<Field<Output[] | undefined>, undefined> {
  return v.optional(
    v.pipe(
      v.array(entry),
      v.transform((list) => (list.length > 0 ? list : undefined)),
    ),
  );
}

/** A flag that is left out of the signed bytes when it is false. */
export const flagUnlessFalse = v.optional(
  v.pipe(
    v.boolean(),
    v.transform((flag) => flag || undefined),
  ),
);

/** An object whose unknown fields are ignored. Valibot alone would also take an array. */
export function openObject<Entries extends v.ObjectEntries>(
  entries: Entries,
): Field<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  return v.pipe(v.unknown(), v.check(isObject, 'must be an object'), v.object(entries));
}

/** What to put before the reason why something cannot be read, and where it lies. */
export interface Source extends Detail {
  prefix: string;
}

export function fileSource(path: string): Source {
  return { prefix: `${path} is malformed: `, artifact: path };
}

/** For display only. It reads past a byte order mark, and gives null where a rule would refuse. */
export function tryRecord<Output>(
  schema: Field<Output>,
  bytes: Uint8Array | undefined,
): Output | null {
  if (!bytes) return null;
  return unlessRefused(() => readRecord(schema, new TextDecoder().decode(bytes), { prefix: '' }));
}

export function readJson(content: Uint8Array | string, { prefix, ...detail }: Source): Json {
  try {
    return parseJson(content);
  } catch (error) {
    if (error instanceof JsonError) throw new Refused('malformed', prefix + error.message, detail);
    throw error;
  }
}

export function readRecord<Output>(
  schema: Field<Output>,
  content: Uint8Array | string,
  source: Source,
): Output {
  return recordFrom(schema, readJson(content, source), source);
}

export function recordFrom<Output>(schema: Field<Output>, json: Json, source: Source): Output {
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;

  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? undefined;
  const { prefix, ...detail } = source;
  throw new Refused('malformed', prefix + describe(issue, field), { field, ...detail });
}

function describe(issue: v.BaseIssue<unknown>, field = 'the top level'): string {
  if (issue.expected === 'never') return `unknown field ${field}`;
  if (issue.received === 'undefined') return `missing field ${field}`;
  if (issue.message.startsWith('must ')) return `${field} ${issue.message}`;

  return `${field} must be ${issue.expected}`;
}
