/** Drops the oldest entries, so that a demo left running for days stays the same size. */
export function keepNewest<Key>(
  entries: unknown[] | Map<Key, unknown> | Set<Key>,
  limit: number,
): void {
  if (Array.isArray(entries)) {
    entries.splice(0, entries.length - limit);
    return;
  }

  for (const key of entries.keys()) {
    if (entries.size <= limit) return;
    entries.delete(key);
  }
}
