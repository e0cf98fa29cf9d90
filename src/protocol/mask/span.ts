/** A part of a text. `end` is the first index after it. */
export interface Span {
  start: number;
  end: number;
}

/** What a sticky pattern matches at `index`, or the empty string. */
export function textAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? '';
}

/** In order, with overlapping and touching spans joined. */
export function merged(spans: Span[]): Span[] {
  const joined: Span[] = [];

  for (const { start, end } of spans.toSorted((first, second) => first.start - second.start)) {
    const last = joined.at(-1);

    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) joined.push({ start, end });
  }

  return joined;
}

/** The runs of `span` that are left when the characters for which `isGap` holds are taken out. */
export function splitSpan({ start, end }: Span, isGap: (index: number) => boolean): Span[] {
  const runs: Span[] = [];

  for (let index = start, from = start; index <= end; index++) {
    if (index < end && !isGap(index)) continue;
    if (index > from) runs.push({ start: from, end: index });
    from = index + 1;
  }

  return runs;
}
