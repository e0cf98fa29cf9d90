import * as v from 'valibot';
import { ALREADY_ANSWERED } from '../../../decisions/answering.ts';
import { type Action, failure, messageOf, type Outcome } from '../../../model/action.ts';
import type { Answer } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import type { Connection, SourceContext } from '../../../model/source.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import { type Input, masked, OUTBOX_VERSION, settingChangeSchema } from '../inputs.ts';
import { unpublishableBecause } from '../nostr/drafts.ts';
import { HEX_ID, KIND, type NostrEvent } from '../nostr/event.ts';
import type { DidactylReducer } from '../reducer.ts';
import type { NostrState } from '../state/nostrState.ts';
import { parseRelay } from '../state/settings.ts';
import { parseNote } from '../threads/note.ts';
import { interestsOf } from './interests.ts';
import { Relay } from './relay.ts';
import { linkStatus } from './status.ts';
import { faultOf, loadSignatureCheck, parseEvent, REJECTIONS } from './verify.ts';
import { type Arrival, VerifyQueue } from './verifyQueue.ts';

/** Tabs do not say when they leave a thread, so the last few opened stay watched. */
const WATCHED_THREADS = 4;

/**
 * Rereading a thread and choosing what to request both scan many notes. The pause between scans
 * grows with the store, so that they take a constant share of the worker's time.
 */
const PAUSE_MS = 20;
const PAUSE_MS_PER_NOTE = 0.05;

const NOT_SIGNED = failure('The signer did not return a validly signed event.');
const NOT_REFUSED = failure('That note is no longer among those that were not sent.');

/** Reads from every approved relay into one set of events, and publishes to all of them. */
export class DidactylConnection implements Connection {
  readonly #context: SourceContext<Input, DidactylReducer>;
  readonly #nostr: NostrState;
  readonly #signatureCheck = loadSignatureCheck();
  readonly #verifyQueue: VerifyQueue;
  readonly #relays = new Map<string, Relay>();
  #watched: string[] = [];
  #updateTimer: ReturnType<typeof setTimeout> | undefined;
  #reported = '';
  #closed = false;

  constructor(context: SourceContext<Input, DidactylReducer>) {
    this.#context = context;
    this.#nostr = context.reducer.nostr;

    this.#verifyQueue = new VerifyQueue(
      {
        verifiedSig: (id) => this.#nostr.archive.get(id)?.sig,
        pauseMs: () => this.#pauseMs(),
        accept: (arrivals) => this.#accept(arrivals),
        reject: (reason) => context.refuse(REJECTIONS[reason]),
      },
      this.#signatureCheck,
    );

    this.#connectApprovedRelays();
  }

  async act(action: Action): Promise<Outcome> {
    switch (action.type) {
      case 'publish-note':
        return this.#publish(await this.#verified(action.signed));
      case 'retry-note':
        return this.#retry(action.noteId);
      case 'discard-note':
        return this.#context.emit({ type: 'discarded', id: action.noteId })
          ? { ok: true }
          : NOT_REFUSED;
      case 'answer':
        return this.#answer(action.answer);
      case 'resend-answer':
        for (const relay of this.#relays.values()) relay.deliver();
        return { ok: true };
      case 'authenticate-relay':
        return this.#authenticate(action.url, await this.#verified(action.signed));
      case 'watch-thread':
        return this.#watch(action.rootId);
      case 'change-thread-setting':
        return this.#changeSetting(action.change);
      default:
        return failure('A Nostr relay cannot do that.');
    }
  }

  wake(): void {
    for (const relay of this.#relays.values()) relay.wake();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#updateTimer);
    this.#verifyQueue.close();
    for (const relay of this.#relays.values()) relay.close();
  }

  #accept(arrivals: Arrival[]): void {
    const { emit, now } = this.#context;

    for (const { event, relay } of arrivals) {
      this.#relays.get(relay)?.served(event, now());

      if (this.#nostr.archive.get(event.id)) emit({ type: 'served', id: event.id, relay });
      else if (emit({ type: 'event', event: masked(event), relay })) this.#scheduleUpdate();
    }
  }

  /** Null unless the page's signer returned a valid event. */
  async #verified(signed: unknown): Promise<NostrEvent | null> {
    const event = parseEvent(signed);
    return event && faultOf(event, await this.#signatureCheck) === null ? event : null;
  }

  #publish(event: NostrEvent | null): Outcome {
    if (event?.kind !== KIND.note) return NOT_SIGNED;

    // The outbox stores a note as signed, so it cannot be masked afterwards.
    const objection = unpublishableBecause(event);
    if (objection) return failure(objection);

    const relays = [...this.#relays.keys()];
    if (relays.length === 0) return failure('There is no relay to send it to.');

    this.#context.emit({ type: 'queued', version: OUTBOX_VERSION, event, relays });
    for (const relay of this.#relays.values()) relay.deliver();

    this.#scheduleUpdate();
    return { ok: true, id: event.id };
  }

  #retry(id: string): Outcome {
    const relays = [...this.#relays.keys()];
    if (!this.#context.emit({ type: 'retried', id, relays })) return NOT_REFUSED;

    for (const relay of this.#relays.values()) relay.deliver();
    return { ok: true };
  }

  async #answer({ signed, text, decisionKey }: Answer): Promise<Outcome> {
    const event = await this.#verified(signed);
    if (!event) return NOT_SIGNED;

    const questionId = parseNote(event).parentRef ?? '';
    if (event.content !== text || keyOf('didactyl', questionId) !== decisionKey) {
      return failure('The signed note is not this answer.');
    }

    // Two tabs can each get this far before either sees the other's answer on the board.
    return this.#nostr.hasRepliedTo(questionId) ? failure(ALREADY_ANSWERED) : this.#publish(event);
  }

  async #authenticate(url: string, proof: NostrEvent | null): Promise<Outcome> {
    const relay = this.#relays.get(url);
    if (!relay) return failure('That relay is not in use.');
    if (proof?.kind !== KIND.auth) return NOT_SIGNED;

    try {
      await relay.authenticate(proof);
      return { ok: true };
    } catch (error) {
      return failure(`The relay did not accept this key (${messageOf(error)}).`);
    } finally {
      this.#changed();
    }
  }

  #watch(rootId: string): Outcome {
    if (!HEX_ID.test(rootId)) return failure('That is not a note id.');

    this.#watched = [...new Set([rootId, ...this.#watched])].slice(0, WATCHED_THREADS);
    this.#scheduleUpdate();
    return { ok: true };
  }

  #changeSetting(requested: unknown): Outcome {
    const parsed = v.safeParse(settingChangeSchema, requested);
    if (!parsed.success) return failure('That is not a valid setting.');

    const change = parsed.output;
    const { viewer } = this.#nostr.settings.current;
    if (change.name === 'viewer' && change.value === viewer) return { ok: true };

    if (change.name === 'answer') change.value = maskText(change.value);
    if (change.name === 'relays') {
      const url = parseRelay(change.entry);
      if (!url.ok) return url;
      change.entry = url.value;
    }

    this.#context.emit({ type: 'setting', serial: this.#nostr.settings.nextSerial, change });
    this.#connectApprovedRelays();
    return { ok: true };
  }

  #connectApprovedRelays(): void {
    const approved = this.#nostr.settings.current.relays;

    for (const [url, relay] of this.#relays) {
      if (approved.includes(url)) continue;
      relay.close();
      this.#relays.delete(url);
    }

    for (const url of approved.filter((each) => !this.#relays.has(each))) {
      const relay = this.#relayAt(url);
      this.#relays.set(url, relay);
      relay.start();
    }
    this.#changed();
  }

  #relayAt(url: string): Relay {
    const { emit, openSocket, heard, refuse } = this.#context;
    const { forest, outbox } = this.#nostr;

    return new Relay(url, {
      verifyQueue: this.#verifyQueue,
      openSocket: () => openSocket(url),
      knownAuthors: () => [...forest.all()].map((note) => note.author),
      heard,
      unreadable: refuse,
      unsent: () => outbox.unsentTo(url),
      accepted: (id) => emit({ type: 'served', id, relay: url }),
      refused: (id, reason) => emit({ type: 'refused', id, relay: url, reason }),
      changed: () => this.#changed(),
    });
  }

  #changed(): void {
    this.#report();
    this.#scheduleUpdate();
  }

  #pauseMs(): number {
    return PAUSE_MS + this.#nostr.archive.weight * PAUSE_MS_PER_NOTE;
  }

  #scheduleUpdate(): void {
    if (this.#closed) return;

    this.#updateTimer ??= setTimeout(() => {
      this.#updateTimer = undefined;

      const interests = interestsOf(this.#nostr, this.#watched);
      for (const relay of this.#relays.values()) relay.want(interests);
      this.#report();
    }, this.#pauseMs());
  }

  #report(): void {
    const relays = [...this.#relays.values()].map((relay) => relay.status());
    if (this.#closed || JSON.stringify(relays) === this.#reported) return;

    this.#reported = JSON.stringify(relays);
    this.#context.report(linkStatus(relays, this.#nostr.settings.mistakes));
  }
}
