import type { Entry } from '../journal/entry.ts';
import type { Recording } from '../journal/recording.ts';
import type { SourceId } from '../model/item.ts';
import type { OpenSource, Source } from '../model/source.ts';
import { createBoard, type EngineBoard } from './board.ts';
import { LinkRecord } from './linkRecord.ts';
import type { PastSpan } from './protocol.ts';
import { mustKeep } from './runner.ts';
import type { Registration } from './sources.ts';

const DENSITY_BARS = 120;

interface Loaded {
  registration: Registration;
  source: Source;
}

/** The board as it stood at one moment, built by the same reducers as the live one. */
class Moment {
  readonly board: EngineBoard;
  readonly #players = new Map<SourceId, { source: OpenSource; link: LinkRecord }>();
  readonly #entries: Entry[];
  #played = 0;

  at = -Infinity;
  unreadable = 0;

  constructor({ config, entries, from }: Recording, sources: Loaded[]) {
    this.#entries = entries;
    this.board = createBoard((id, what, count) => this.#players.get(id)?.link.evicted(what, count));

    for (const { registration, source } of sources) {
      const link = new LinkRecord(registration.id, registration.name(config), from);

      // Retention may have dropped the entry in which the link came up.
      link.report({ state: 'live' }, from);
      this.#players.set(registration.id, { source: source.open(config, this.board), link });
    }
  }

  advanceTo(at: number): void {
    for (let next = this.#next(); next && next.at <= at; next = this.#next()) {
      this.#play(next);
      this.#played += 1;
    }

    for (const { source, link } of this.#players.values()) {
      source.publish(at);
      this.board.links.put(link.row());
    }

    this.at = at;
  }

  /** Whether the state at this moment rests on an entry. */
  restsOn(entry: Entry): boolean {
    const player = this.#players.get(entry.source);
    return player !== undefined && mustKeep(player.source, entry);
  }

  #next(): Entry | undefined {
    return this.#entries[this.#played];
  }

  #play(entry: Entry): void {
    const player = this.#players.get(entry.source);

    if ('gap' in entry) player?.link.gap(entry.gap);
    else if ('link' in entry) player?.link.report({ state: entry.link }, entry.at);
    else if (player?.source.replay(entry.input, entry.at)) player.link.heardAt = entry.at;
    else this.unreadable += 1;
  }
}

/** A journal or a recording that one tab is studying. */
export class Past {
  readonly #recording: Recording;
  readonly #sources: Loaded[];
  #moment: Moment;

  private constructor(recording: Recording, sources: Loaded[]) {
    this.#recording = { ...recording, entries: recording.entries.toSorted((a, b) => a.at - b.at) };
    this.#sources = sources;
    this.#moment = new Moment(this.#recording, sources);
    this.#moment.advanceTo(recording.to);
  }

  /** Opens at its last moment. */
  static async open(recording: Recording, registrations: Registration[]): Promise<Past> {
    const used = registrations.filter((each) => each.backend(recording.config) !== undefined);
    const loading = used.map(async (registration) => ({
      registration,
      source: await registration.load(),
    }));

    return new Past(recording, await Promise.all(loading));
  }

  get board(): EngineBoard {
    return this.#moment.board;
  }

  get at(): number {
    return this.#moment.at;
  }

  span(): PastSpan {
    const { from, to, entries } = this.#recording;
    const density = new Array<number>(DENSITY_BARS).fill(0);

    for (const { at } of entries.filter((entry) => entry.at >= from && entry.at <= to)) {
      const bar = Math.floor(((at - from) / (to - from + 1)) * DENSITY_BARS);
      density[bar] = (density[bar] ?? 0) + 1;
    }

    return { from, to, density, unreadable: this.#moment.unreadable };
  }

  /** Going forward plays only the entries in between. Going back starts again, on a new board. */
  seek(at: number): void {
    if (at < this.#moment.at) this.#moment = new Moment(this.#recording, this.#sources);
    this.#moment.advanceTo(at);
  }

  /** A span that stands alone: its own entries, after those that its first moment rests on. */
  excerpt(from: number, to: number): Recording {
    const start = new Moment(this.#recording, this.#sources);
    start.advanceTo(from - 1);

    const { config, entries } = this.#recording;
    const earlier = entries.filter((entry) => entry.at < from);

    const lastLinkChanges = new Map(
      earlier.filter((entry) => 'link' in entry).map((entry) => [entry.source, entry]),
    );

    const context = earlier.filter(
      (entry) => start.restsOn(entry) || lastLinkChanges.get(entry.source) === entry,
    );

    const within = entries.filter((entry) => entry.at >= from && entry.at <= to);
    return { from, to, config, entries: [...context, ...within] };
  }
}
