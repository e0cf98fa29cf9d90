import type { EngineBoard } from './board.ts';
import { excerptOf } from './excerpt.ts';
import type { Recording } from './journal/recording.ts';
import type { ReplayGap, ReplaySpan } from './protocol.ts';
import { type LoadedSource, Replay } from './replay.ts';
import type { Registration } from './sources.ts';

const DENSITY_BARS = 120;

/** Lets one tab seek through a journal or a recording. */
export class ReplayPlayer {
  readonly #recording: Recording;
  readonly #sources: LoadedSource[];
  #replay: Replay;

  private constructor(recording: Recording, sources: LoadedSource[]) {
    this.#recording = { ...recording, entries: recording.entries.toSorted((a, b) => a.at - b.at) };
    this.#sources = sources;
    this.#replay = new Replay(this.#recording, sources);
    this.#replay.advanceTo(recording.to);
  }

  /** Opens positioned at the end. */
  static async open(recording: Recording, registrations: Registration[]): Promise<ReplayPlayer> {
    const used = registrations.filter((each) => each.backend(recording.config) !== undefined);
    const loading = used.map(async (registration) => ({
      registration,
      source: await registration.load(),
    }));

    return new ReplayPlayer(recording, await Promise.all(loading));
  }

  get board(): EngineBoard {
    return this.#replay.board;
  }

  get at(): number {
    return this.#replay.at;
  }

  span(): ReplaySpan {
    const { from, to, entries, unverified = 0 } = this.#recording;
    const density = new Array<number>(DENSITY_BARS).fill(0);

    for (const { at } of entries.filter((entry) => entry.at >= from && entry.at <= to)) {
      const bar = Math.floor(((at - from) / (to - from + 1)) * DENSITY_BARS);
      density[bar] = (density[bar] ?? 0) + 1;
    }

    return {
      from,
      to,
      density,
      unverified,
      gaps: this.#gaps(),
      unreadable: this.#replay.unreadable,
    };
  }

  /** Going forward plays only the entries in between. Going back starts again, on a new board. */
  seek(at: number): void {
    if (at < this.#replay.at) this.#replay = new Replay(this.#recording, this.#sources);
    this.#replay.advanceTo(at);
  }

  excerpt(from: number, to: number): Promise<Recording> {
    return excerptOf(this.#recording, this.#sources, from, to);
  }

  #gaps(): ReplayGap[] {
    const { from, to } = this.#recording;

    return this.board.links.all().flatMap(({ name, gaps }) =>
      gaps
        .map((gap) => ({
          ...gap,
          source: name,
          from: Math.max(gap.from, from),
          to: Math.min(gap.to, to),
        }))
        .filter((gap) => gap.from <= gap.to),
    );
  }
}
