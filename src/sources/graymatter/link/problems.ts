import type { Diagnosis } from '../../../model/link.ts';
import type { SourceHost } from '../../../model/source.ts';

/** The problems and blind spots of each part of the link. A repeated fault stays one entry. */
export class LinkProblems {
  readonly #problems = new Map<string, Diagnosis>();
  readonly #blindSpots = new Map<string, string>();
  readonly #host: SourceHost;

  constructor(host: SourceHost) {
    this.#host = host;
  }

  problem(part: string, diagnosis: Diagnosis | null): void {
    if (this.#problems.get(part)?.cause === diagnosis?.cause) return;

    if (diagnosis === null) this.#problems.delete(part);
    else this.#problems.set(part, diagnosis);

    // The socket's own trouble comes first, since it usually explains the rest.
    const socket = this.#problems.get('socket');
    const others = [...this.#problems.values()].filter((problem) => problem !== socket);

    this.#host.report({ problems: socket ? [socket, ...others] : others });
  }

  blindSpot(part: string, sentence: string | null): void {
    if ((this.#blindSpots.get(part) ?? null) === sentence) return;

    if (sentence === null) this.#blindSpots.delete(part);
    else this.#blindSpots.set(part, sentence);

    this.#host.report({ blindSpots: [...this.#blindSpots.values()] });
  }
}
