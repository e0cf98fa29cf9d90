import { type Action, failure, messageOf, type Outcome } from '../model/action.ts';
import type { Activity } from '../model/activity.ts';
import type { SourceId } from '../model/item.ts';
import type { Gap, LinkState, LinkStatus } from '../model/link.ts';
import type { Connection, Credential, Network, OpenSource, SourceHost } from '../model/source.ts';
import { clearSource, type EngineBoard } from './board.ts';
import type { Entry, ReadEntries } from './journal/entry.ts';
import { LagMeter } from './lagMeter.ts';
import { LinkRecord } from './linkRecord.ts';
import type { StorageStatus } from './protocol.ts';
import type { Registration } from './sources.ts';
import type { ChunkStore } from './storage/chunks.ts';
import { Journal } from './storage/journal.ts';
import { journalName } from './storage/upkeep.ts';

/** What every runner in an engine shares. */
export interface RunnerDeps {
  network: Network;
  board: EngineBoard;
  chunks: ChunkStore;
  now(): number;
  attended(): boolean;
  /** Something changed that the tabs should soon see. */
  changed(): void;
}

type EntryContent = { input: unknown } | { gap: Gap } | { link: LinkState };

/** One source's run under one sign-in: restore its journal, connect, and journal what follows. */
export class Runner {
  readonly id: SourceId;
  readonly credential: Credential | null;
  readonly link: LinkRecord;
  readonly #registration: Registration;
  readonly #around: RunnerDeps;
  readonly #journal: Journal;
  readonly #lag = new LagMeter();
  #source: OpenSource | null = null;
  #connection: Connection | null = null;
  #restoredUntil: number | null = null;
  #lastEntryAt: number | null = null;
  #stopped = false;

  constructor(registration: Registration, around: RunnerDeps, credential: Credential | null) {
    this.id = registration.id;
    this.credential = credential;
    this.#registration = registration;
    this.#around = around;
    this.#journal = new Journal(around.chunks, this.#journalName(credential), (entry) =>
      this.#mustKeep(entry),
    );

    this.link = new LinkRecord(this.id, registration.name(around.network.config), around.now());
    this.link.identity = credential?.identity ?? null;
    this.#showLink();
  }

  /** `inherited` is what the run before this one could not leave in the store. */
  async start(inherited: Entry[] = []): Promise<void> {
    const { network, board } = this.#around;

    try {
      const source = (await this.#registration.load()).open(network.config, {
        ...board,
        activity: { add: (event) => this.#list(event) },
      });

      // What was seen before signing in goes with the person, or the request that they signed in
      // to approve would vanish, and would come back undecided when they signed out.
      if (this.credential) await this.#journal.adopt(this.#journalName(null));
      await this.#journal.restore((entries) => this.#restore(source, entries));

      this.#source = source;
      this.#restore(source, inherited);
      for (const entry of inherited) this.#journal.append(entry);

      // A worker is given no last word, so the end of the previous run is written now.
      if (this.#lastEntryAt !== null) this.#record({ link: 'down' }, this.#lastEntryAt);

      this.#connection = source.connect(this.#host(), (input, at) => this.#record({ input }, at));
    } catch (error) {
      this.#fail(`The console could not start this source: ${messageOf(error)}`);
    }

    this.#around.changed();
  }

  /** Disconnects and takes this source's rows off the board. */
  async stop(journal: 'keep' | 'erase'): Promise<void> {
    this.#stopped = true;
    this.#connection?.close();
    this.#connection = null;

    await (journal === 'keep' ? this.#journal.close() : this.#journal.erase());
    clearSource(this.#around.board, this.id);
  }

  /** The decisions that a failing store may have missed. */
  async atRisk(): Promise<Entry[]> {
    if (this.storage().problem === null) return [];

    const { entries } = await this.entries();
    return entries.filter((entry) => this.#mustKeep(entry));
  }

  async act(action: Action): Promise<Outcome> {
    if (!this.#connection) return failure(`${this.link.row().name} is not connected.`);

    return this.#connection.act(action).catch((error: unknown) => failure(messageOf(error)));
  }

  wake(): void {
    this.#connection?.wake();
  }

  attend(): void {
    this.#connection?.attend?.();
  }

  publish(now: number): void {
    if (this.#stopped) return;

    try {
      this.#source?.publish(now);
    } catch (error) {
      // The other sources share this thread, and must go on.
      this.#fail(`The console failed while reading this source: ${messageOf(error)}`);
    }
  }

  /** The figures that change with every event are shown once a second. */
  showTallies(): void {
    this.link.behind = this.#lag.read();
    this.#showLink();
  }

  save(): Promise<void> {
    return this.#journal.save();
  }

  async trim(before: number): Promise<void> {
    if (this.#source && !this.#stopped) await this.#journal.trim(before);
  }

  entries(): Promise<ReadEntries> {
    return this.#journal.entries();
  }

  storage(): StorageStatus {
    return this.#journal.status();
  }

  #journalName(credential: Credential | null): string {
    const username = credential?.identity.username ?? null;
    return journalName(this.#registration, this.#around.network, username);
  }

  /** With no reducer to judge by, nothing may go. */
  #mustKeep(entry: Entry): boolean {
    return this.#source === null || mustKeep(this.#source, entry);
  }

  #fail(cause: string): void {
    this.#connection?.close();
    this.#connection = null;
    this.#source = null;

    const remedy = 'Close its tabs and reopen it. If that fails, erase the journal in Settings.';
    this.#report({ state: 'down', problems: [{ cause, remedy }] });
  }

  /** Returns how many entries the source could not read. */
  #restore(source: OpenSource, entries: Entry[]): number {
    let unreadable = 0;

    for (const entry of entries) {
      if ('gap' in entry) this.link.gap(entry.gap);
      if ('input' in entry && !source.replay(entry.input, entry.at)) unreadable += 1;
      if ('input' in entry) this.#restoredUntil = Math.max(this.#restoredUntil ?? 0, entry.at);

      this.#lastEntryAt = Math.max(this.#lastEntryAt ?? 0, entry.at);
    }

    return unreadable;
  }

  #host(): SourceHost {
    const { network, now, attended } = this.#around;

    return {
      ...network,
      now,
      attended,
      credential: this.credential,
      restoredUntil: this.#restoredUntil,
      report: (change) => this.#report(change),
      refuse: (reason) => this.link.refuse(reason, now()),
      heard: () => {
        this.link.heardAt = now();
      },
      gap: (gap) => {
        this.link.gap(gap);
        this.#record({ gap }, now());
        this.#showLink();
      },
    };
  }

  #list(event: Activity): void {
    if (this.#stopped) return;

    const { board, network, now } = this.#around;
    if (this.#connection && network.config.now === undefined) this.#lag.saw(now() - event.at);

    board.activity.add(event);
  }

  #report(change: Partial<LinkStatus>): void {
    const now = this.#around.now();
    const { state = this.link.state } = change;

    if (state !== this.link.state) this.#record({ link: state }, now);

    this.link.report(change, now);
    this.#showLink();
  }

  #record(content: EntryContent, at: number): void {
    if (this.#stopped) return;
    if ('input' in content) this.link.heardAt = Math.max(this.link.heardAt ?? 0, at);

    this.#journal.append({ at, source: this.id, ...content });
    this.#around.changed();
  }

  #showLink(): void {
    if (!this.#stopped) this.#around.board.links.put(this.link.row());
  }
}

export function mustKeep(source: OpenSource, entry: Entry): boolean {
  return 'input' in entry && source.mustKeep(entry.input);
}
