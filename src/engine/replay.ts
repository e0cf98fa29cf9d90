import type { Board } from '../model/board.ts';
import type { SourceId } from '../model/item.ts';
import type { OpenSource, Source } from '../model/source.ts';
import { createBoard, type EngineBoard } from './board.ts';
import type { Entry } from './journal/entry.ts';
import type { Recording } from './journal/recording.ts';
import { LinkRecord } from './linkRecord.ts';
import type { Registration } from './sources.ts';

export interface LoadedSource {
  registration: Registration;
  source: Source;
}

/** The board as it stood at one moment, built by the same reducers as the live one. */
export class Replay {
  readonly board: EngineBoard;
  readonly #sources = new Map<SourceId, { source: OpenSource; link: LinkRecord }>();
  readonly #entries: Entry[];
  #played = 0;
  #isPlayingPart = false;

  at = -Infinity;
  unreadable: number;

  constructor({ config, entries, from, unreadable }: Recording, sources: LoadedSource[]) {
    this.#entries = entries;
    this.unreadable = unreadable;
    this.board = createBoard((id, what, count) => this.#sources.get(id)?.link.evicted(what, count));

    const activity: Board['activity'] = {
      add: (event) => {
        if (!this.#isPlayingPart) this.board.activity.add(event);
      },
    };

    for (const { registration, source } of sources) {
      const link = new LinkRecord(registration.id, registration.name(config), from);

      // Retention may have dropped the entry in which the link came up.
      link.report({ state: 'live' }, from);
      this.#sources.set(registration.id, {
        source: source.open(config, { ...this.board, activity }),
        link,
      });
    }
  }

  advanceTo(at: number): void {
    for (
      let next = this.#entries[this.#played];
      next && next.at <= at;
      next = this.#entries[this.#played]
    ) {
      this.#isPlayingPart = 'input' in next && next.partial === true;
      this.#play(next);
      this.#isPlayingPart = false;
      this.#played += 1;
    }

    for (const { source, link } of this.#sources.values()) {
      source.publish(at);
      this.board.links.put(link.row(at));
    }

    this.at = at;
  }

  #play(entry: Entry): void {
    const opened = this.#sources.get(entry.source);

    if ('gap' in entry) opened?.link.gap(entry.gap);
    else if ('link' in entry) opened?.link.report({ state: entry.link }, entry.at);
    else if (opened?.source.replay(entry.input, entry.at)) opened.link.heardAt = entry.at;
    else this.unreadable += 1;
  }
}
