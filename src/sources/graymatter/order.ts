/** Compares by code unit, so that every browser and locale breaks a tie in the same way. */
export function compareText(first: string, second: string): number {
  if (first === second) return 0;
  return first < second ? -1 : 1;
}

/** The newest of the values offered to it, in whatever order they come. */
export class Newest<Value> {
  at = Number.NEGATIVE_INFINITY;
  value: Value | undefined;

  /** Returns whether anything changed. */
  offer(value: Value | undefined, at: number): boolean {
    if (value === undefined || at < this.at) return false;
    if (at === this.at && String(value) <= String(this.value)) return false;

    // Keeping the old copy of an equal value lets the new one be garbage-collected cheaply.
    if (value !== this.value) this.value = value;
    this.at = at;

    return true;
  }
}
