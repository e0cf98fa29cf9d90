export type RefusalReason =
  'bad-json' | 'unknown-shape' | 'too-large' | 'too-deep' | 'missing-field' | 'bad-field';

/** Why a frame cannot be read. It names a field at most, and never quotes the frame. */
export class Unreadable extends Error {
  constructor(reason: RefusalReason, field?: string) {
    super(field === undefined ? reason : `${reason}: ${field}`);
  }
}

export function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}

/** `read` gives undefined for a value that is not valid. */
export function required<Value>(
  field: string,
  value: unknown,
  read: (value: unknown) => Value | undefined,
): Value {
  if (isAbsent(value)) throw new Unreadable('missing-field', field);

  const result = read(value);
  if (result === undefined) throw new Unreadable('bad-field', field);

  return result;
}
