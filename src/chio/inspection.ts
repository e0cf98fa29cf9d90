import { isDigest } from './crypto/digest.ts';
import type { Artifact } from './records/swarm.ts';
import { type Detail, type RefusalKind, Refused } from './refusal.ts';

type Having<Field extends string, Value> = Inspection<{ readonly [Name in Field]?: Value }>;
type EntryOf<List> = List extends readonly (infer Entry)[] ? Entry : never;

const LAST_DATE_MS = 8_640_000_000_000_000n;

function formatTime(unixMs: bigint): string {
  return unixMs > LAST_DATE_MS ? `${unixMs} ms` : new Date(Number(unixMs)).toISOString();
}

export function inspect<Fields>(artifact: Artifact<Fields>, place?: Detail): Inspection<Fields> {
  return new Inspection(artifact.record, { artifact: artifact.path, ...place });
}

/**
 * A record being checked, and the file that it came from. Rules call these assertions,
 * so each refusal carries its file, its field and the values at fault.
 */
export class Inspection<Fields> {
  readonly record: Fields;
  readonly place: Detail;

  constructor(record: Fields, place: Detail) {
    this.record = record;
    this.place = place;
  }

  /** One of the record's members, wrapped in its own `Inspection`. */
  member<Parent, Field extends keyof Parent & string>(
    this: Inspection<Parent>,
    field: Field,
  ): Inspection<Parent[Field]> {
    return new Inspection(this.record[field], { ...this.place, field: this.#pathTo(field) });
  }

  /** The entries of one of the record's lists, each wrapped in its own `Inspection`. */
  each<Parent, Field extends keyof Parent & string>(
    this: Inspection<Parent>,
    field: Field,
    placeOf?: (entry: EntryOf<Parent[Field]>) => Detail,
  ): Inspection<EntryOf<Parent[Field]>>[];
  each<Entry>(
    this: Having<string, readonly Entry[]>,
    field: string,
    placeOf?: (entry: Entry) => Detail,
  ): Inspection<Entry>[] {
    return (this.record[field] ?? []).map((entry, index) => {
      const place = {
        ...this.place,
        field: this.#pathTo(`${field}.${index}`),
        ...placeOf?.(entry),
      };
      return new Inspection(entry, place);
    });
  }

  refusal(kind: RefusalKind, field: string, sentence: string, detail?: Detail): Refused {
    return new Refused(kind, sentence, { ...this.place, field: this.#pathTo(field), ...detail });
  }

  filled<Field extends string>(this: Having<Field, string>, field: Field, label: string): void {
    if (this.record[field] === '') {
      throw this.refusal('malformed', field, `${label} must not be empty`);
    }
  }

  digest<Field extends string>(this: Having<Field, string>, field: Field, label: string): void {
    const actual = this.record[field] ?? '';
    if (isDigest(actual)) return;

    throw this.refusal('malformed', field, `${label} must be a lowercase sha256 digest`, {
      expected: '64 lowercase hex digits',
      actual,
    });
  }

  /** Every entry of a list is filled, and none comes twice. */
  unique<Field extends string>(
    this: Having<Field, readonly string[]>,
    field: Field,
    label: string,
  ): void {
    const seen = new Set<string>();
    for (const entry of this.record[field] ?? []) {
      if (entry === '') throw this.refusal('malformed', field, `${label} must not be empty`);
      if (seen.has(entry))
        throw this.refusal('inconsistent', field, `duplicate ${label}: ${entry}`);
      seen.add(entry);
    }
  }

  /** No earlier record had this value. Adds it to `seen`. */
  firstOf<Field extends string>(
    this: Having<Field, string>,
    seen: Set<string | undefined>,
    field: Field,
    sentence: string,
    kind: RefusalKind = 'inconsistent',
  ): void {
    const actual = this.record[field];
    if (seen.has(actual)) throw this.refusal(kind, field, sentence, { actual });
    seen.add(actual);
  }

  equals<Field extends string>(
    this: Having<Field, string>,
    field: Field,
    expected: string | undefined,
    sentence: string,
    kind: RefusalKind = 'inconsistent',
  ): void {
    const actual = this.record[field];
    if (actual !== expected) throw this.refusal(kind, field, sentence, { expected, actual });
  }

  /** The field names an entry of `index`. Returns that entry. */
  names<Field extends string, Entry>(
    this: Having<Field, string>,
    field: Field,
    index: ReadonlyMap<string | undefined, Entry>,
    sentence: string,
  ): Entry {
    const actual = this.record[field];
    const entry = index.get(actual);
    if (entry === undefined) throw this.refusal('inconsistent', field, sentence, { actual });
    return entry;
  }

  /** A start time equal to now counts as started. */
  begun<Field extends string>(
    this: Inspection<Record<Field, bigint>>,
    field: Field,
    now: bigint,
    sentence: string,
  ): void {
    if (this.record[field] <= now) return;

    throw this.refusal('premature', field, sentence, {
      expected: `${formatTime(now)} or earlier`,
      actual: formatTime(this.record[field]),
    });
  }

  /** An expiry equal to now counts as expired. */
  unexpired<Field extends string>(
    this: Inspection<Record<Field, bigint>>,
    field: Field,
    now: bigint,
    sentence: string,
  ): void {
    if (this.record[field] > now) return;

    throw this.refusal('expired', field, sentence, {
      expected: `later than ${formatTime(now)}`,
      actual: formatTime(this.record[field]),
    });
  }

  #pathTo(field: string): string {
    return this.place.field ? `${this.place.field}.${field}` : field;
  }
}
