import type { Diagnosis } from '../../../model/link.ts';
import type { SourceHost } from '../../../model/source.ts';

/** The problems and blind spots of each part of the link. A repeated fault stays one entry. */
export class LinkProblems {
  /** The socket's own trouble comes first, since it usually explains the rest. */
  readonly #problems = new Map<string, Diagnosis[]>([
    ['socket', []],
    ['server', []],
  ]);

  readonly #blindSpots = new Map<string, string[]>();
  readonly #host: Pick<SourceHost, 'report'>;

  constructor(host: Pick<SourceHost, 'report'>) {
    this.#host = host;
  }

  problem(part: string, diagnosis: Diagnosis | null): void {
    this.#setProblems(part, diagnosis ? [diagnosis] : []);
  }

  blindSpot(part: string, sentence: string | null): void {
    this.#setBlindSpots(part, sentence ? [sentence] : []);
  }

  replace(part: string, problems: Diagnosis[], blindSpots: string[]): void {
    this.#setProblems(part, problems);
    this.#setBlindSpots(part, blindSpots);
  }

  #setProblems(part: string, problems: Diagnosis[]): void {
    if (!update(this.#problems, part, problems)) return;
    this.#host.report({ problems: [...this.#problems.values()].flat() });
  }

  #setBlindSpots(part: string, sentences: string[]): void {
    if (!update(this.#blindSpots, part, sentences)) return;
    this.#host.report({ blindSpots: [...this.#blindSpots.values()].flat() });
  }
}

/** Returns whether anything changed. */
function update<Item>(parts: Map<string, Item[]>, part: string, items: Item[]): boolean {
  if (JSON.stringify(parts.get(part) ?? []) === JSON.stringify(items)) return false;

  parts.set(part, items);
  return true;
}
