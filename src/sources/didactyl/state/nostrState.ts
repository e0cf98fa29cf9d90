import { keyOf, type Party } from '../../../model/item.ts';
import type { DidactylConfig } from '../config.ts';
import { addressesQueen } from '../nostr/drafts.ts';
import { isNote, KIND, type NostrEvent, taggedIds } from '../nostr/event.ts';
import { nameWithKey } from '../nostr/identifiers.ts';
import { Forest } from '../threads/forest.ts';
import { type ParsedNote, parseNote } from '../threads/note.ts';
import { Archive, deletionTargets } from './archive.ts';
import { Outbox } from './outbox.ts';
import { type ProfileContent, parseProfile } from './profile.ts';
import { Settings } from './settings.ts';

/** What has changed since the rows were last built. */
export class Changes {
  readonly notes = new Set<string>();
  readonly threads = new Set<string>();
  readonly profiles = new Set<string>();
  /** Whom the viewer trusts has changed, so any note's standing may have. */
  trust = false;
}

/** All that the source has taken in, indexed. Rows are a function of this and the time. */
export class NostrState {
  readonly archive = new Archive();
  readonly outbox = new Outbox(this.archive);
  readonly forest = new Forest((note, formerThreadId) => this.#moved(note, formerThreadId));
  readonly settings: Settings;
  changes = new Changes();
  #followed: Set<string> | undefined;

  constructor(config: DidactylConfig) {
    this.settings = new Settings(config);
  }

  /** The keys whose follow lists make up the web of trust. */
  get trustAnchors(): string[] {
    const { viewer, admins } = this.settings.current;
    return [...new Set(viewer ? [viewer, ...admins] : admins)];
  }

  get followed(): ReadonlySet<string> {
    this.#followed ??= new Set(
      this.trustAnchors.flatMap((key) => {
        const list = this.archive.newest(KIND.follows, key);
        return list ? taggedIds(list, 'p') : [];
      }),
    );
    return this.#followed;
  }

  describe(author: string): ProfileContent {
    return parseProfile(this.archive.newest(KIND.profile, author));
  }

  party(author: string): Party {
    const name = nameWithKey(this.describe(author).name, author);
    return { name, agentKey: keyOf('didactyl', author) };
  }

  /** False for a note of ours that, as far as we know, has reached nobody. */
  isPublic(note: ParsedNote): boolean {
    return !this.outbox.isUnsent(note.id);
  }

  /** A note outside every thread that asks for work, whether or not a queen has taken it up. */
  isRequest(note: ParsedNote): boolean {
    if (this.forest.threadOf(note.id)) return false;

    const asker = this.trustAnchors.includes(note.author) || this.outbox.has(note.id);
    if (asker && addressesQueen(note.event.content)) return true;

    return this.rootsOn(note.id).length > 0;
  }

  /** Whether a reply of ours to this note is on its way or has gone out. */
  hasRepliedTo(id: string): boolean {
    return [...this.forest.referrersOf(id)].some((reply) => {
      const delivery = this.outbox.deliveryOf(reply.id);
      return delivery && delivery.state !== 'rejected' && !this.archive.isRetracted(reply.event);
    });
  }

  rootsOn(requestId: string): ParsedNote[] {
    const referrers = [...this.forest.referrersOf(requestId)];
    return referrers.filter((note) => note.isRoot && note.parentRef === requestId);
  }

  add(event: NostrEvent): void {
    this.archive.add(event);
    if (isNote(event)) this.forest.add(parseNote(event));

    for (const id of this.outbox.observe(event)) this.touch(id);
    this.#noteEffects(event);
  }

  remove(event: NostrEvent): void {
    const note = this.forest.get(event.id);
    if (note) this.forest.remove(note);

    this.archive.remove(event);
    this.outbox.remove(event.id);
    this.#noteEffects(event);
  }

  /** Marks a note, and the thread that it is in, to be read again. */
  touch(id: string): void {
    const threadId = this.forest.threadOf(id);

    this.changes.notes.add(id);
    if (threadId) this.changes.threads.add(threadId);
  }

  trustChanged(): void {
    this.#followed = undefined;
    this.changes.trust = true;
  }

  #noteEffects(event: NostrEvent): void {
    for (const target of deletionTargets(event)) this.touch(target);

    if (event.kind === KIND.profile || event.kind === KIND.relayList) {
      this.changes.profiles.add(event.pubkey);
    }
    if (event.kind === KIND.follows && this.trustAnchors.includes(event.pubkey)) {
      this.trustChanged();
    }
  }

  #moved(note: ParsedNote, formerThreadId: string | undefined): void {
    this.touch(note.id);
    if (formerThreadId) this.changes.threads.add(formerThreadId);

    // The note that a root points at becomes a request, and that note's replies become asides.
    if (!note.isRoot || note.parentRef === null || this.forest.threadOf(note.parentRef)) return;

    this.changes.notes.add(note.parentRef);
    for (const reply of this.forest.referrersOf(note.parentRef)) this.changes.notes.add(reply.id);
  }
}
