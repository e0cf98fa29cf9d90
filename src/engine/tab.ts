import { type Action, failure, type Outcome } from '../model/action.ts';
import type { Activity, ActivityFacets, ActivityFilter, ActivityQuery } from '../model/activity.ts';
import type { TableName } from '../model/board.ts';
import type { SourceId } from '../model/item.ts';
import { createBoard } from './board.ts';
import type { Engine, TabHandle } from './engine.ts';
import { Feed } from './feed.ts';
import { Pacer } from './pacer.ts';
import type { Attention, ReplayOutcome, TabListener, ViewMode } from './protocol.ts';
import type { ReplayPlayer } from './replayPlayer.ts';
import type { OpenedPlayer } from './travel.ts';

/** A hidden tab draws nothing, but its title and notifications must follow within two seconds. */
const HIDDEN_UPDATE_MS = 500;

/** A focused tab must report its focus this often, so that a crashed tab stops counting. */
const ATTENTION_LEASE_MS = 8000;

const VIEW_MODES: ViewMode[] = ['live', 'past'];

/** The engine as one tab uses it. Its public methods are what the page can call. */
export class Tab {
  readonly #engine: Engine;
  readonly #listener: TabListener;
  readonly #feeds: Record<ViewMode, Feed>;
  readonly #sender = new Pacer(0, () => void this.#send());
  readonly #leave: () => void;
  #player: ReplayPlayer | null = null;
  #attendedUntil = 0;
  #underWay = 0;
  #statusChanged = true;
  #isRestored = false;

  constructor(engine: Engine, listener: TabListener) {
    this.#engine = engine;
    this.#listener = listener;

    const changed = (): void => this.#sender.request();
    const blank = createBoard(() => {});

    this.#feeds = { live: new Feed(engine.board, changed), past: new Feed(blank, changed) };
    this.#leave = engine.join(this.#handle());
    changed();

    void engine.settledRunners().then(() => {
      this.#isRestored = true;
      changed();
    });
  }

  watch(mode: ViewMode, table: TableName, isPaced = false): void {
    this.#feeds[mode].watch(table, isPaced);
  }

  unwatch(mode: ViewMode, table: TableName): void {
    this.#feeds[mode].unwatch(table);
  }

  query(mode: ViewMode, id: string, query: ActivityQuery): void {
    this.#feeds[mode].query(id, query);
  }

  unquery(mode: ViewMode, id: string): void {
    this.#feeds[mode].unquery(id);
  }

  event(mode: ViewMode, key: string): Activity | null {
    return this.#feeds[mode].board.activity.get(key);
  }

  facets(mode: ViewMode): ActivityFacets {
    return this.#feeds[mode].board.activity.facets();
  }

  async exportActivity(mode: ViewMode, filter: ActivityFilter): Promise<Blob> {
    const { exportActivity } = await import('./activity/export.ts');
    return exportActivity(this.#feeds[mode].board.activity, filter);
  }

  async act(source: SourceId, action: Action): Promise<Outcome> {
    if (this.#player) return failure('The past is read-only. Return to live first.');
    return this.#engine.act(source, action);
  }

  async signIn(source: SourceId, username: string, password: string): Promise<Outcome> {
    const session = this.#engine.session(source);
    return session ? session.signIn(username, password) : failure('That source is not configured.');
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

  async openJournal(): Promise<ReplayOutcome> {
    const { openJournal } = await loadTravel();
    return this.#enter(await openJournal(this.#engine));
  }

  async openRecording(file: Blob): Promise<ReplayOutcome> {
    const { openRecording } = await loadTravel();
    return this.#enter(await openRecording(this.#engine, file));
  }

  async exportRecording(from: number, to: number): Promise<Blob | null> {
    const { exportRecording } = await loadTravel();
    return this.#player && exportRecording(this.#player, from, to);
  }

  async seek(at: number): Promise<void> {
    const player = this.#player;

    await player?.seek(at);
    if (player === null || player !== this.#player) return;

    if (this.#feeds.past.board !== player.board) this.#feeds.past.show(player.board);
    this.#feeds.past.clockMoved();
  }

  returnToLive(): void {
    this.#player = null;
    this.#feeds.past.show(createBoard(() => {}));
  }

  close(): void {
    for (const mode of VIEW_MODES) this.#feeds[mode].close();

    this.#player = null;
    this.#leave();
  }

  #enter(opened: OpenedPlayer): ReplayOutcome {
    if (!opened.ok) return opened;

    this.#player = opened.player;
    this.#feeds.past.show(opened.player.board);

    return { ok: true, span: opened.player.span };
  }

  #handle(): TabHandle {
    const statusChanged = (): void => {
      this.#statusChanged = true;
      this.#sender.request();
    };

    return {
      statusChanged,
      isAttended: () => this.#player === null && performance.now() < this.#attendedUntil,
      published: () => this.#sender.hurry(),
      secondPassed: () => {
        this.#feeds.live.clockMoved();
        statusChanged();
      },
    };
  }

  /**
   * One delivery is under way at a time, and what changes meanwhile goes in the next. A change to a
   * request may make a second, so that in a busy swarm it need not wait a frame for its turn.
   */
  async #send(): Promise<void> {
    if (this.#underWay >= (this.#feeds.live.hasChanged('decisions') ? 2 : 1)) return;

    const deliveries = VIEW_MODES.flatMap((mode) => {
      const now = mode === 'past' && this.#player ? this.#player.at : this.#engine.now();
      const update = this.#feeds[mode].take(now, this.#isRestored);

      return update ? [this.#listener.update(mode, update)] : [];
    });

    if (this.#statusChanged) deliveries.push(this.#listener.status(this.#engine.status()));
    this.#statusChanged = false;

    if (deliveries.length === 0) return;

    this.#underWay += 1;
    await Promise.allSettled(deliveries);
    this.#underWay -= 1;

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
