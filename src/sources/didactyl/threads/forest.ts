import type { Thread } from '../../../model/thread.ts';
import { Groups } from './groups.ts';
import { byDate, type ParsedNote } from './note.ts';

export type Anchoring = Pick<Thread, 'anchor' | 'targetId'>;

/**
 * Knows which thread each note is in. A note's place depends only on the two notes that it refers
 * to, so an arrival re-places just the notes that were waiting on it, in any order of arrival.
 */
export class Forest {
  readonly #notes = new Map<string, ParsedNote>();
  readonly #roots = new Map<string, ParsedNote>();
  readonly #threadOf = new Map<string, string>();
  readonly #members = new Groups<ParsedNote>();
  readonly #referrers = new Groups<ParsedNote>();
  /** Side threads by the thread that they branch from, and the reverse. */
  readonly #sides = new Groups<string>();
  readonly #trunkOf = new Map<string, string>();
  /** Each thread's notes as last sorted. Sorting again after a few arrivals is nearly linear. */
  readonly #sorted = new Map<string, Set<ParsedNote>>();
  readonly #onChange: (note: ParsedNote, formerThreadId: string | undefined) => void;

  /** `onChange` hears of each note whose place, parent or anchor may have changed. */
  constructor(onChange: (note: ParsedNote, formerThreadId: string | undefined) => void) {
    this.#onChange = onChange;
  }

  get(id: string | null): ParsedNote | undefined {
    return id === null ? undefined : this.#notes.get(id);
  }

  all(): Iterable<ParsedNote> {
    return this.#notes.values();
  }

  roots(): ParsedNote[] {
    return [...this.#roots.values()];
  }

  threadOf(id: string | null): string | undefined {
    return id === null ? undefined : this.#threadOf.get(id);
  }

  /** The notes that name this one as their root or their parent. */
  referrersOf(id: string): ReadonlySet<ParsedNote> {
    return this.#referrers.get(id);
  }

  /** Ids that notes refer to and that no relay has served. */
  missing(): string[] {
    return this.#referrers.keys().filter((id) => !this.#notes.has(id));
  }

  /** A thread's notes in order, without its root. */
  notesIn(rootId: string): ParsedNote[] {
    const members = this.#members.get(rootId);
    const before = this.#sorted.get(rootId) ?? new Set();

    const kept = [...before].filter((note) => members.has(note));
    const added = [...members].filter((note) => !before.has(note) && !note.isRoot);
    if (added.length === 0 && kept.length === before.size) return kept;

    const notes = kept.concat(added).sort(byDate);
    this.#sorted.set(rootId, new Set(notes));
    return notes;
  }

  /** A side thread's root and a queen's root look alike. Only what they point at differs. */
  anchoringOf(root: ParsedNote): Anchoring {
    const trunk = this.#trunkOf.get(root.id);

    if (trunk) return { anchor: 'side', targetId: trunk };
    if (root.parentRef === null) return { anchor: 'none', targetId: null };
    return {
      anchor: this.get(root.parentRef) ? 'request' : 'unresolved',
      targetId: root.parentRef,
    };
  }

  /** The top-level thread above a thread. `known` saves climbing the same branch twice. */
  familyOf(rootId: string, known = new Map<string, string>()): string {
    const climbed = new Set<string>();
    let top = rootId;

    // Hashes rule out a loop among real notes, but not in a recording that someone has edited.
    while (!known.has(top) && !climbed.has(top)) {
      climbed.add(top);
      top = this.#trunkOf.get(top) ?? top;
    }

    const family = known.get(top) ?? top;
    for (const id of climbed) known.set(id, family);
    return family;
  }

  /** A thread and all the side threads below it. */
  branchFrom(rootId: string): Set<string> {
    const branch = new Set([rootId]);
    for (const id of branch) {
      for (const side of this.#sides.get(id)) branch.add(side);
    }
    return branch;
  }

  add(note: ParsedNote): void {
    this.#notes.set(note.id, note);
    if (note.isRoot) this.#roots.set(note.id, note);

    this.#referrers.add(note.rootRef, note);
    this.#referrers.add(note.parentRef, note);
    this.#settle(note);
  }

  remove(note: ParsedNote): void {
    this.#notes.delete(note.id);
    this.#roots.delete(note.id);
    this.#sorted.delete(note.id);

    this.#referrers.delete(note.rootRef, note);
    this.#referrers.delete(note.parentRef, note);
    this.#settle(note);
  }

  /** A work list, because reply chains can be far deeper than the call stack. */
  #settle(start: ParsedNote): void {
    this.#place(start);
    const waiting = this.#referrers.list(start.id);

    for (let note = waiting.pop(); note; note = waiting.pop()) {
      if (!this.#place(note)) continue;
      for (const referrer of this.#referrers.get(note.id)) waiting.push(referrer);
    }
  }

  /** True if the note changed threads. */
  #place(note: ParsedNote): boolean {
    const held = this.#notes.has(note.id);
    const before = this.#threadOf.get(note.id);
    const after = held ? this.#threadFor(note) : undefined;

    if (after !== before) refile(this.#threadOf, this.#members, note.id, note, after);
    if (note.isRoot) {
      const trunk = held ? this.threadOf(note.parentRef) : undefined;
      refile(this.#trunkOf, this.#sides, note.id, note.id, trunk);
    }

    this.#onChange(note, before);
    return after !== before;
  }

  /**
   * To an ordinary client a swarm's root is just a reply, so it marks the request or the outer
   * thread as `root`. For such notes the parent's thread is the better evidence.
   */
  #threadFor(note: ParsedNote): string | undefined {
    if (note.isRoot) return note.id;

    const named = note.rootRef !== null && this.#roots.has(note.rootRef) ? note.rootRef : undefined;
    if (named && note.swarmAware) return named;

    return this.threadOf(note.parentRef) ?? named;
  }
}

/** Moves a value to another group, keeping the map that points the other way in step. */
function refile<Value>(
  groupOf: Map<string, string>,
  groups: Groups<Value>,
  id: string,
  value: Value,
  group: string | undefined,
): void {
  groups.delete(groupOf.get(id) ?? null, value);
  groups.add(group ?? null, value);

  if (group === undefined) groupOf.delete(id);
  else groupOf.set(id, group);
}
