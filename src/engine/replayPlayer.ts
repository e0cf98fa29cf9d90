import type { EngineBoard } from './board.ts';
import { excerptOf } from './excerpt.ts';
import type { Recording } from './journal/recording.ts';
import type { ReplayGap, ReplaySpan } from './protocol.ts';
import { type LoadedSource, Replay } from './replay.ts';
import type { Registration } from './sources.ts';

const DENSITY_BARS = 120;

/** What a player replays. Its entries are in order of time. */
export interface Material {
  recording: Recording;
  sources: LoadedSource[];
}

/** What is known of a span without replaying it. */
export interface Outline extends Omit<ReplaySpan, 'density' | 'gaps'> {
  /** The board at the span's end. */
  end: EngineBoard;
  /** The time of each entry. */
  times: number[];
}

export async function materialOf(
  recording: Recording,
  registrations: Registration[],
): Promise<Material> {
  const used = registrations.filter((each) => each.backend(recording.config) !== undefined);
  const loading = used.map(async (registration) => ({
    registration,
    source: await registration.load(),
  }));

  const entries = recording.entries.toSorted((a, b) => a.at - b.at);
  return { recording: { ...recording, entries }, sources: await Promise.all(loading) };
}

/** Lets one tab seek through a journal or a recording. It opens at the end. */
export class ReplayPlayer {
  readonly span: ReplaySpan;
  readonly #end: EngineBoard;
  readonly #material: Promise<Material>;
  #replay: Replay | null = null;

  board: EngineBoard;
  at: number;

  /** The end can be shown while the material for other moments is still being read. */
  constructor({ end, times, ...span }: Outline, material: Promise<Material>) {
    this.span = { ...span, density: densityOf(times, span), gaps: gapsOn(end, span) };
    this.#end = end;
    this.#material = material;
    this.board = end;
    this.at = span.to;

    // A failure is reported to whoever seeks or exports.
    material.catch(() => {});
  }

  /** Going forward plays only the entries in between. Going back starts again, on a new board. */
  async seek(at: number): Promise<void> {
    const { recording, sources } = await this.#material;
    this.at = at;

    if (at >= this.span.to) {
      this.board = this.#end;
      return;
    }

    if (this.#replay === null || at < this.#replay.at)
      this.#replay = new Replay(recording, sources);

    this.#replay.advanceTo(at);
    this.board = this.#replay.board;
  }

  async excerpt(from: number, to: number): Promise<Recording> {
    const { recording, sources } = await this.#material;
    return excerptOf(recording, sources, from, to);
  }
}

type Bounds = Pick<ReplaySpan, 'from' | 'to'>;

function densityOf(times: number[], { from, to }: Bounds): number[] {
  const density = new Array<number>(DENSITY_BARS).fill(0);

  for (const at of times.filter((each) => each >= from && each <= to)) {
    const bar = Math.floor(((at - from) / (to - from + 1)) * DENSITY_BARS);
    density[bar] = (density[bar] ?? 0) + 1;
  }

  return density;
}

function gapsOn(board: EngineBoard, { from, to }: Bounds): ReplayGap[] {
  return board.links.all().flatMap(({ name, gaps }) =>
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
