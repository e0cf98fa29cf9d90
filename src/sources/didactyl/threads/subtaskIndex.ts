import type { ParsedNote } from './note.ts';
import { byStart, type Range, type Subtask } from './subtasks.ts';

interface Span extends Range {
  note: ParsedNote;
}

/**
 * Answers questions about the subtasks of many notes in logarithmic time. Comparing every claim
 * with every other would stall the engine on a long thread.
 */
export class SubtaskIndex {
  /** For each subtask that is not a range, notes by up to two different authors. */
  readonly #named = new Map<string, ParsedNote[]>();
  readonly #spans: Span[] = [];
  /** Among the spans up to each position: the last to end, and the last by any other author. */
  readonly #furthest: [Span, Span | undefined][] = [];
  /** Among the spans from each position on: the first to end. */
  readonly #soonest: Span[] = [];

  constructor(notes: ParsedNote[]) {
    for (const note of notes) {
      for (const { key, range } of note.subtasks) {
        if (range) this.#spans.push({ from: range.from, to: range.to, note });
        else this.#name(key, note);
      }
    }

    for (const span of this.#spans.sort(byStart)) {
      this.#furthest.push(furthestTwo(this.#furthest.at(-1), span));
    }

    for (const span of this.#spans.toReversed()) {
      const soonest = this.#soonest.at(-1);
      this.#soonest.push(soonest && soonest.to <= span.to ? soonest : span);
    }
    this.#soonest.reverse();
  }

  /** Whether some note has the same subtask, not counting the notes of `exceptAuthor`. */
  has({ key, range }: Subtask, exceptAuthor?: string): boolean {
    if (!range) return this.#named.get(key)?.some((note) => note.author !== exceptAuthor) ?? false;

    const candidates = this.#furthest[this.#countStartingBefore(range.to) - 1] ?? [];
    return candidates.some(
      (span) => span && span.note.author !== exceptAuthor && span.to > range.from,
    );
  }

  /** A note with a subtask that is the same as none of these. */
  findApartFrom(subtasks: Subtask[]): ParsedNote | undefined {
    const keys = new Set(subtasks.map((subtask) => subtask.key));
    for (const [key, notes] of this.#named) {
      if (!keys.has(key)) return notes[0];
    }

    // Such a range lies wholly within a gap: before, between or after the given ones.
    let gapStart = 0n;
    for (const range of subtasks.flatMap((subtask) => subtask.range ?? []).sort(byStart)) {
      const span = this.#soonest[this.#countStartingBefore(gapStart)];
      if (span && span.to <= range.from) return span.note;
      if (range.to > gapStart) gapStart = range.to;
    }
    return this.#soonest[this.#countStartingBefore(gapStart)]?.note;
  }

  #name(key: string, note: ParsedNote): void {
    const [first, second] = this.#named.get(key) ?? [];

    if (!first) this.#named.set(key, [note]);
    else if (!second && first.author !== note.author) this.#named.set(key, [first, note]);
  }

  #countStartingBefore(point: bigint): number {
    let low = 0;
    let high = this.#spans.length;

    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#spans[middle]?.from ?? point) < point) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function furthestTwo(
  before: [Span, Span | undefined] | undefined,
  span: Span,
): [Span, Span | undefined] {
  if (!before) return [span, undefined];

  const [first, second] = before;
  const sameAuthor = span.note.author === first.note.author;

  if (span.to > first.to) return [span, sameAuthor ? second : first];
  return !sameAuthor && (!second || span.to > second.to) ? [first, span] : before;
}
