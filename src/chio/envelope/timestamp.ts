/** RFC 3339 instants to the nanosecond. `Date.parse` takes more forms and keeps fewer digits. */

const NANOSECONDS_PER_SECOND = 1_000_000_000n;
export const NANOSECONDS_PER_MS = 1_000_000n;

const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)[Tt ]((?:[01]\d|2[0-3]):[0-5]\d):([0-5]\d|60)(?:\.(\d+))?([Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

/** Nanoseconds since 1970. */
export function parseInstant(text: string): bigint | undefined {
  const [, day, minute, seconds, fraction = '', zone] = RFC_3339.exec(text) ?? [];
  if (!day || !seconds || !zone) return undefined;

  // `Date` would roll 30 February over into March.
  if (!new Date(day).toJSON()?.startsWith(day)) return undefined;

  const minuteMs = Date.parse(`${day}T${minute}:00${zone.toUpperCase()}`);
  return (
    BigInt(minuteMs) * NANOSECONDS_PER_MS +
    BigInt(seconds) * NANOSECONDS_PER_SECOND +
    BigInt(fraction.padEnd(9, '0').slice(0, 9))
  );
}

/** As Chio prints an instant: in UTC, with a fraction of 0, 3, 6 or 9 digits. */
export function formatInstant(instant: bigint): string {
  const nanoseconds =
    ((instant % NANOSECONDS_PER_SECOND) + NANOSECONDS_PER_SECOND) % NANOSECONDS_PER_SECOND;
  const second = new Date(Number((instant - nanoseconds) / NANOSECONDS_PER_MS));
  const fraction = `${nanoseconds}`.padStart(9, '0').replace(/(?:000)+$/, '');

  return second.toISOString().replace('.000Z', `${fraction && `.${fraction}`}+00:00`);
}
