import type { Board } from '../../../model/board.ts';
import { keyOf } from '../../../model/item.ts';
import { KIND } from '../nostr/event.ts';
import type { Changes, NostrState } from '../state/nostrState.ts';
import { agentRow, type Involvement, profileRow } from './people.ts';
import { putIfChanged } from './tables.ts';

type ByAuthor = Map<string, Involvement>;

/** Gathers what each key has done across threads, and keeps its fleet and profile rows current. */
export class AuthorIndex {
  readonly #nostr: NostrState;
  readonly #board: Board;
  /** By author, then by thread. */
  readonly #involvements = new Map<string, Map<string, Involvement>>();
  readonly #touched = new Set<string>();

  constructor(nostr: NostrState, board: Board) {
    this.#nostr = nostr;
    this.#board = board;
  }

  threadsOf(author: string): Iterable<string> {
    return this.#involvements.get(author)?.keys() ?? [];
  }

  replace(rootId: string, before: ByAuthor = new Map(), after: ByAuthor = new Map()): void {
    for (const author of new Set([...before.keys(), ...after.keys()])) {
      const involvement = after.get(author);
      if (JSON.stringify(involvement) === JSON.stringify(before.get(author))) continue;

      const threads = this.#involvements.get(author) ?? new Map<string, Involvement>();
      if (involvement) threads.set(rootId, involvement);
      else threads.delete(rootId);

      if (threads.size > 0) this.#involvements.set(author, threads);
      else this.#involvements.delete(author);
      this.#touched.add(author);
    }
  }

  publish(changes: Changes): void {
    const everyone = changes.trust ? this.#board.profiles.all().map(({ id }) => id) : [];

    for (const author of new Set([...this.#touched, ...changes.profiles, ...everyone])) {
      this.#show(author);
    }
    this.#touched.clear();
  }

  #show(author: string): void {
    const { agents, profiles } = this.#board;
    const key = keyOf('didactyl', author);
    const involvements = [...(this.#involvements.get(author)?.values() ?? [])];

    const agent = agentRow(author, involvements, this.#nostr);
    if (agent) putIfChanged(agents, agent);
    else agents.remove(key);

    if (agent || this.#nostr.archive.newest(KIND.profile, author)) {
      putIfChanged(profiles, profileRow(author, involvements.length, this.#nostr));
    } else {
      profiles.remove(key);
    }
  }
}
