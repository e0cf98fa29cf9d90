import { type Action, failure, messageOf, type Outcome } from '../model/action.ts';
import type { Activity } from '../model/activity.ts';
import type { SourceId } from '../model/item.ts';
import type { Gap, LinkState, LinkStatus } from '../model/link.ts';
import type {
  Connection,
  Credential,
  InputEdit,
  Network,
  OpenSource,
  SourceHost,
} from '../model/source.ts';
import { clearSource, type EngineBoard } from './board.ts';
import type { Entry, ReadEntries } from './journal/entry.ts';
import { LagMeter } from './lagMeter.ts';
import { LinkRecord } from './linkRecord.ts';
import type { StorageStatus } from './protocol.ts';
import type { Registration } from './sources.ts';
import type { ChunkStore } from './storage/chunks.ts';
import { Journal } from './storage/journal.ts';
import { journalName } from './storage/maintenance.ts';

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

/** What a runner takes over from the one before it. */
export interface Handover {
  /** Entries that are not in the stored journal. */
  entries?: Entry[];
  /** Applied to the stored journal before it is read. */
  edit?: InputEdit;
}

type EntryContent = { input: unknown } | { gap: Gap } | { link: LinkState };

/** One source's run under one sign-in: restore its journal, connect, and journal what follows. */
export class Runner {
  readonly id: SourceId;
  readonly credential: Credential | null;
  readonly link: LinkRecord;
  readonly #registration: Registration;
  readonly #deps: RunnerDeps;
  readonly #journal: Journal;
  readonly #forget: (edit: InputEdit) => void;
  readonly #lag = new LagMeter();
  #source: OpenSource | null = null;
  #connection: Connection | null = null;
  #restoredUntil: number | null = null;
  #lastEntryAt: number | null = null;
  #stopped = false;

  constructor(
    registration: Registration,
    deps: RunnerDeps,
    credential: Credential | null,
    forget: (edit: InputEdit) => void,
  ) {
    this.#forget = forget;
    this.id = registration.id;
    this.credential = credential;
    this.#registration = registration;
    this.#deps = deps;
    this.#journal = new Journal(deps.chunks, this.#journalName(credential), (entry) =>
      this.#mustKeep(entry),
    );

    this.link = new LinkRecord(this.id, registration.name(deps.network.config), deps.now());
    this.link.identity = credential?.identity ?? null;
    this.#publishLink();
  }

  async start({ entries: inherited = [], edit }: Handover = {}): Promise<void> {
    const { network, board } = this.#deps;

    try {
      const { open, stored } = await this.#registration.load(network.config);
      const source = open(network.config, {
        ...board,
        activity: { add: (event) => this.#addActivity(event) },
      });

      // Move the anonymous journal to the user. Otherwise the request that they signed in
      // to approve would vanish, and would come back undecided when they signed out.
      if (this.credential) await this.#journal.adopt(this.#journalName(null));
      if (edit) await this.#journal.rewrite(edit);
      await this.#journal.restore((entries) => this.#restore(source, entries), stored?.remasker());

      this.#source = source;
      this.#restore(source, inherited);
      for (const entry of inherited) this.#journal.append(entry);

      // A worker gets no event when it is stopped, so the previous run's end is recorded now.
      if (this.#lastEntryAt !== null) this.#record({ link: 'down' }, this.#lastEntryAt);

      this.#connection = source.connect(this.#host(), (input, at) => this.#record({ input }, at));
    } catch (error) {
      this.#fail(`The console could not start this source: ${messageOf(error)}`);
    }

    this.#deps.changed();
  }

  /** Disconnects and takes this source's rows off the board. */
  async stop(journal: 'keep' | 'erase'): Promise<void> {
    this.#stopped = true;
    this.#connection?.close();
    this.#connection = null;

    await (journal === 'keep' ? this.#journal.close() : this.#journal.erase());
    clearSource(this.#deps.board, this.id);
  }

  /** The decisions that a failing store may have missed. */
  async unsavedDecisions(): Promise<Entry[]> {
    if (this.storage().problem === null) return [];

    const { entries } = await this.entries();
    return entries.filter((entry) => this.#mustKeep(entry));
  }

  /** The entries with which the journal starts again once it is erased. */
  bookmark(): Entry[] {
    const at = this.#deps.now();
    return this.#source?.bookmark().map((input) => ({ at, source: this.id, input })) ?? [];
  }

  async act(action: Action): Promise<Outcome> {
    if (!this.#connection)
      return failure(`${this.#registration.name(this.#deps.network.config)} is not connected.`);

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
  publishLinkStats(): void {
    this.link.behind = this.#lag.read();
    this.#publishLink();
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

  entryTimes(): number[] {
    return this.#journal.times();
  }

  storage(): StorageStatus {
    return this.#journal.status();
  }

  #journalName(credential: Credential | null): string {
    const username = credential?.identity.username ?? null;
    return journalName(this.#registration, this.#deps.network, username);
  }

  /** Until the source has loaded, every entry is kept. */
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
    const { network, now, attended } = this.#deps;

    return {
      ...network,
      now,
      attended,
      credential: this.credential,
      restoredUntil: this.#restoredUntil,
      forget: this.#forget,
      report: (change) => this.#report(change),
      refuse: (reason) => this.link.refuse(reason, now()),
      heard: () => {
        this.link.heardAt = now();
      },
      gap: (gap) => {
        this.link.gap(gap);
        this.#record({ gap }, now());
        this.#publishLink();
      },
    };
  }

  #addActivity(event: Activity): void {
    if (this.#stopped) return;

    const { board, network, now } = this.#deps;

    // What is read before the link is current is history, and its age is no backlog.
    if (this.link.isCurrent && network.config.now === undefined) this.#lag.saw(now() - event.at);

    board.activity.add(event);
  }

  #report(change: Partial<LinkStatus>): void {
    const now = this.#deps.now();
    const { state = this.link.state } = change;

    if (state !== this.link.state) this.#record({ link: state }, now);

    this.link.report(change, now);
    this.#publishLink();
    if (change.records) this.#deps.changed();
  }

  #record(content: EntryContent, at: number): void {
    if (this.#stopped) return;
    if ('input' in content) this.link.heardAt = Math.max(this.link.heardAt ?? 0, at);

    this.#journal.append({ at, source: this.id, ...content });
    this.#deps.changed();
  }

  #publishLink(): void {
    if (!this.#stopped) this.#deps.board.links.put(this.link.row(this.#deps.now()));
  }
}

function mustKeep(source: OpenSource, entry: Entry): boolean {
  return 'input' in entry && source.mustKeep(entry.input);
}
