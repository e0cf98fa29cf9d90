const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?(?:Z|([+-])(\d\d):?(\d\d))?$/i;

/** Smaller numbers are epoch seconds. As milliseconds they would fall before March 1973. */
const FIRST_EPOCH_MS = 1e11;
const LAST_EPOCH_MS = 8.64e15;

/** A time further ahead of our own clock than this is not believed. */
const MAX_LEAD_MS = 5 * 60_000;

/** Stricter than `Date.parse`, which accepts prose and takes a time with no zone as local. */
export function readTime(value: unknown): number | undefined {
  if (typeof value === 'string') return readIsoTime(value);
  if (Array.isArray(value)) return readDateArray(value);
  if (typeof value !== 'number' || value < 0 || value > LAST_EPOCH_MS) return undefined;

  return Math.round(value < FIRST_EPOCH_MS ? value * 1000 : value);
}

export function isFarAhead(at: number, arrivedAt: number): boolean {
  return at - arrivedAt > MAX_LEAD_MS;
}

/** Jackson writes [year, month, day, hour, minute, second, nanosecond], without the last if zero. */
function readDateArray(parts: unknown[]): number | undefined {
  if (parts.length < 5 || parts.length > 7 || !parts.every(Number.isInteger)) return undefined;

  const [year, month, day, hour, minute, second = '00'] = parts.map((part) =>
    String(part).padStart(2, '0'),
  );
  const fraction = String(parts[6] ?? 0).padStart(9, '0');

  return readIsoTime(`${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction}`);
}

function readIsoTime(iso: string): number | undefined {
  const match = ISO_TIME.exec(iso);
  if (match === null) return undefined;

  const part = (index: number): number => Number(match[index] ?? 0);
  const [month, day, hour, minute, second] = [part(2), part(3), part(4), part(5), part(6)];
  const midnight = new Date(Date.UTC(part(1), month - 1, day));

  if (midnight.getUTCMonth() !== month - 1 || hour > 23 || minute > 59 || second > 60) {
    return undefined;
  }

  const millisecond = Number((match[7] ?? '').padEnd(3, '0').slice(0, 3));
  const offset = (part(9) * 60 + part(10)) * (match[8] === '-' ? -1 : 1);

  return midnight.getTime() + ((hour * 60 + minute - offset) * 60 + second) * 1000 + millisecond;
}
