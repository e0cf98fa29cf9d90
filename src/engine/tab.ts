import { type Action, failure, type Outcome } from '../model/action.ts';
import type { Activity, ActivityFacets, ActivityFilter, ActivityQuery } from '../model/activity.ts';
import type { TableName } from '../model/board.ts';
import type { SourceId } from '../model/item.ts';
import { createBoard } from './board.ts';
import type { Engine, Viewer } from './engine.ts';
import { Feed } from './feed.ts';
import { Pacer } from './pacer.ts';
import type { Past } from './past.ts';
import type { Attention, PastOutcome, TabListener, ViewMode } from './protocol.ts';
import type { OpenedPast } from './travel.ts';

/** A hidden tab draws nothing, but its title and notifications must follow within two seconds. */
const HIDDEN_UPDATE_MS = 500;

/** A focused tab renews its claim on a person's attention. One that crashed cannot. */
const ATTENTION_LEASE_MS = 8000;

const TENSES: ViewMode[] = ['live', 'past'];

/** The engine as one tab uses it. Its public methods are what the page can call. */
export class Tab {
  readonly #engine: Engine;
  readonly #listener: TabListener;
  readonly #feeds: Record<ViewMode, Feed>;
  readonly #sender = new Pacer(0, () => void this.#send());
  readonly #leave: () => void;
  #past: Past | null = null;
  #attendedUntil = 0;
  #sending = false;
  #statusOwed = true;

  constructor(engine: Engine, listener: TabListener) {
    this.#engine = engine;
    this.#listener = listener;

    const changed = (): void => this.#sender.request();
    const blank = createBoard(() => {});

    this.#feeds = { live: new Feed(engine.board, changed), past: new Feed(blank, changed) };
    this.#leave = engine.join(this.#viewer());
    changed();
  }

  watch(tense: ViewMode, table: TableName): void {
    this.#feeds[tense].watch(table);
  }

  unwatch(tense: ViewMode, table: TableName): void {
    this.#feeds[tense].unwatch(table);
  }

  query(tense: ViewMode, id: string, query: ActivityQuery): void {
    this.#feeds[tense].query(id, query);
  }

  unquery(tense: ViewMode, id: string): void {
    this.#feeds[tense].unquery(id);
  }

  event(tense: ViewMode, key: string): Activity | null {
    return this.#feeds[tense].board.activity.get(key);
  }

  facets(tense: ViewMode): ActivityFacets {
    return this.#feeds[tense].board.activity.facets();
  }

  async exportActivity(tense: ViewMode, filter: ActivityFilter): Promise<Blob> {
    const { exportActivity } = await import('./activity/export.ts');
    return exportActivity(this.#feeds[tense].board.activity, filter);
  }

  async act(source: SourceId, action: Action): Promise<Outcome> {
    if (this.#past) return failure('The past is read-only. Return to live first.');
    return this.#engine.act(source, action);
  }

  async signIn(source: SourceId, username: string, password: string): Promise<Outcome> {
    const seat = this.#engine.session(source);
    return seat ? seat.signIn(username, password) : failure('That source is not configured.');
  }

  async signOut(source: SourceId): Promise<void> {
    await this.#engine.session(source)?.signOut();
  }

  claimNotice(key: string): boolean {
    return this.#engine.claimNotice(key);
  }

  setAttention({ visible, focused }: Attention): void {
    const wasAttended = this.#engine.attended();

    this.#attendedUntil = visible && focused ? performance.now() + ATTENTION_LEASE_MS : 0;
    this.#sender.intervalMs = visible ? 0 : HIDDEN_UPDATE_MS;
    this.#engine.wakeIfSlept();

    if (!wasAttended && this.#engine.attended()) this.#engine.attend();
  }

  wake(): void {
    this.#engine.wake();
  }

  setRetention(hours: number): void {
    this.#engine.retentionHours = hours;
  }

  eraseJournals(): Promise<void> {
    return this.#engine.eraseJournals();
  }

  async openJournal(): Promise<PastOutcome> {
    const { openJournal } = await loadTravel();
    return this.#enter(await openJournal(this.#engine));
  }

  async openRecording(file: Blob): Promise<PastOutcome> {
    const { openRecording } = await loadTravel();
    return this.#enter(await openRecording(this.#engine, file));
  }

  async exportRecording(from: number, to: number): Promise<Blob | null> {
    const { exportRecording } = await loadTravel();
    return this.#past && exportRecording(this.#past, from, to);
  }

  seek(at: number): void {
    if (!this.#past) return;

    this.#past.seek(at);
    if (this.#feeds.past.board !== this.#past.board) this.#feeds.past.show(this.#past.board);
    this.#feeds.past.clockMoved();
  }

  returnToLive(): void {
    this.#past = null;
    this.#feeds.past.show(createBoard(() => {}));
  }

  close(): void {
    for (const tense of TENSES) this.#feeds[tense].close();

    this.#past = null;
    this.#leave();
  }

  #enter(opened: OpenedPast): PastOutcome {
    if (!opened.ok) return opened;

    this.#past = opened.past;
    this.#feeds.past.show(opened.past.board);

    return { ok: true, span: opened.past.span() };
  }

  #viewer(): Viewer {
    const statusChanged = (): void => {
      this.#statusOwed = true;
      this.#sender.request();
    };

    return {
      statusChanged,
      attending: () => this.#past === null && performance.now() < this.#attendedUntil,
      published: () => this.#sender.hurry(),
      secondPassed: () => {
        this.#feeds.live.clockMoved();
        statusChanged();
      },
    };
  }

  /** One delivery is under way at a time. What changes meanwhile goes in the next. */
  async #send(): Promise<void> {
    if (this.#sending) return;

    const deliveries = TENSES.flatMap((tense) => {
      const now = tense === 'past' && this.#past ? this.#past.at : this.#engine.now();
      const update = this.#feeds[tense].take(now);

      return update ? [this.#listener.update(tense, update)] : [];
    });

    if (this.#statusOwed) deliveries.push(this.#listener.status(this.#engine.status()));
    this.#statusOwed = false;

    if (deliveries.length === 0) return;

    this.#sending = true;
    await Promise.allSettled(deliveries);
    this.#sending = false;

    this.#sender.request();
    this.#sender.hurry();
  }
}

/** An upgrade replaces the files that a worker from before it would ask for. */
function loadTravel(): Promise<typeof import('./travel.ts')> {
  return import('./travel.ts').catch(() => {
    throw new Error(
      'Time travel could not be loaded. Swarmdeck may have been upgraded or stopped: reload the page.',
    );
  });
}
