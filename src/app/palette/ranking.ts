export interface Findable {
  label: string;
  /** Ids and other words that find it too. */
  also: string;
}

/** The best matches, in which every word occurs. A label that starts with the search leads. */
export function findBest<Entry extends Findable>(
  entries: Entry[],
  search: string,
  limit: number,
): Entry[] {
  const phrase = search.trim().toLowerCase();
  const words = phrase.split(/\s+/);

  const rank = (entry: Entry): number => {
    const label = entry.label.toLowerCase();

    if (label === phrase) return 0;
    if (label.startsWith(phrase)) return 1;

    return label.includes(phrase) ? 2 : 3;
  };

  return entries
    .filter((entry) => {
      const text = `${entry.label} ${entry.also}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .map((entry) => ({ entry, rank: rank(entry) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .map(({ entry }) => entry);
}
