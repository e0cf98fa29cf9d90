import { readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { type Fields, parseJson } from '../../src/protocol/json.ts';
import { Api } from '../api.ts';
import { hasCode } from '../error.ts';
import type { ServerOptions } from '../types.ts';
import { eventOf } from './events.ts';
import { type Entry, readEntry } from './input.ts';
import { branchOf, repositoryOf } from './repository.ts';
import { askFile, ENTRY_SUFFIX, lockFile, runningSender, writeWhole } from './spool.ts';
import { advance, type SessionState, stateSchema } from './state.ts';

const LOOK_EVERY_MS = 50;
const RENEW_LOCK_EVERY_MS = 5000;
const RETRY_AFTER_MS = 1000;

/** Longer than most pauses within a turn. The next hook starts another sender. */
const EXIT_WHEN_IDLE_MS = 60_000;

/** While no server answers, the newest events wait in memory. Each is under 20 kB. */
const MAX_WAITING_EVENTS = 500;
const EVENTS_PER_CALL = 25;

/** A session that was killed leaves its folder behind. */
const KEEP_FOLDERS_MS = 3 * 24 * 3_600_000;

/** Sends what the hooks of one session leave in its folder, until the session ends or goes quiet. */
export class Sender {
  readonly #folder: string;
  readonly #stateFile: string;
  readonly #server: ServerOptions;
  readonly #state: SessionState;
  #events: Fields[] = [];
  #isSending = false;
  #hasEnded = false;
  #failedAt = 0;
  #heardAt = Date.now();
  #lockedAt = 0;

  constructor(folder: string, server: ServerOptions) {
    this.#folder = folder;
    this.#stateFile = join(folder, 'state.json');
    this.#server = server;
    this.#state = readState(this.#stateFile);
  }

  async run(): Promise<void> {
    removeOldFolders(dirname(this.#folder));

    while (this.#holdLock()) {
      for (const name of this.#waiting()) this.#take(name);

      // Not awaited: a slow server must not keep a waiting hook from learning that its call ran.
      if (this.#hasWork() && !this.#isSending && Date.now() - this.#failedAt > RETRY_AFTER_MS) {
        void this.#send();
      }

      if (!this.#isDone()) await sleep(LOOK_EVERY_MS);
      else if (this.#leave()) return;
    }
  }

  /** Two hooks at once may each start a sender. The one that the lock names goes on. */
  #holdLock(): boolean {
    const holder = runningSender(this.#folder);
    if (holder !== undefined && holder !== process.pid) return false;

    if (holder === undefined || Date.now() - this.#lockedAt > RENEW_LOCK_EVERY_MS) {
      writeWhole(lockFile(this.#folder), String(process.pid));
      this.#lockedAt = Date.now();
    }

    return true;
  }

  #waiting(): string[] {
    return readdirSync(this.#folder)
      .filter((name) => name.endsWith(ENTRY_SUFFIX))
      .sort();
  }

  #take(name: string): void {
    const file = join(this.#folder, name);
    const content = readFileSync(file, 'utf8');

    rmSync(file);
    const entry = readEntry(content);
    if (entry === undefined || isLateDecision(entry, this.#state)) return;

    this.#heardAt = Date.now();
    this.#hasEnded = entry.input.hook_event_name === 'SessionEnd';
    this.#follow(entry);

    const event = entry.asksOnly ? undefined : eventOf(entry, this.#state);
    if (event) this.#events = [...this.#events, event].slice(-MAX_WAITING_EVENTS);
  }

  #follow(entry: Entry): void {
    const state = this.#state;
    const { cwd, hook_event_name: hook } = entry.input;
    const before = [...state.calls];

    if (cwd !== undefined && (state.project === undefined || hook === 'UserPromptSubmit')) {
      state.project ??= basename(repositoryOf(cwd));
      state.branch = branchOf(cwd);
    }

    advance(state, entry);
    this.#save();

    for (const { requestId } of before.filter((call) => !state.calls.includes(call))) {
      if (requestId !== undefined) rmSync(askFile(this.#folder, requestId), { force: true });
    }

    if (entry.requestId === undefined || entry.decision !== undefined) return;

    const { folder } = state.calls.find((call) => call.requestId === entry.requestId) ?? {};
    const context = { folder, prompt: state.prompt };

    writeWhole(askFile(this.#folder, entry.requestId), JSON.stringify(context));
  }

  #hasWork(): boolean {
    return this.#events.length > 0 || this.#state.reports.length > 0;
  }

  #isDone(): boolean {
    if (Date.now() - this.#heardAt > EXIT_WHEN_IDLE_MS) return true;
    if (!this.#hasEnded || this.#isSending || this.#state.reports.length > 0) return false;

    return this.#events.length === 0 || this.#failedAt >= this.#heardAt;
  }

  /** A hook leaves its input before it looks at the lock, so what comes now is seen by one of us. */
  #leave(): boolean {
    rmSync(lockFile(this.#folder), { force: true });
    if (this.#waiting().length > 0) return false;

    if (this.#hasEnded) {
      rmSync(this.#stateFile, { force: true });
      rmdirSync(this.#folder);
    }

    return true;
  }

  async #send(): Promise<void> {
    this.#isSending = true;

    try {
      const api = await Api.open(this.#server);
      while (this.#hasWork()) await this.#sendNext(api);
    } catch {
      this.#failedAt = Date.now();
    } finally {
      this.#isSending = false;
    }
  }

  /** What the server refuses is dropped, since it would refuse it again. */
  async #sendNext(api: Api): Promise<void> {
    const [report] = this.#state.reports;
    const events = report ? [] : this.#events.slice(0, EVENTS_PER_CALL);
    const call = report ?? { method: 'POST', path: 'v1/events', body: events };

    await api.call({ ...call, reply: v.unknown() }).catch((error: unknown) => {
      if (hasCode(error, 'unreachable')) throw error;
    });

    this.#events = this.#events.filter((event) => !events.includes(event));
    this.#state.reports = this.#state.reports.filter((each) => each !== report);
    if (report) this.#save();
  }

  #save(): void {
    writeWhole(this.#stateFile, JSON.stringify(this.#state));
  }
}

/** Its call is over, so the session must not look as if it were at work again. */
function isLateDecision({ decision, requestId }: Entry, { calls }: SessionState): boolean {
  return decision !== undefined && !calls.some((call) => call.requestId === requestId);
}

function readState(file: string): SessionState {
  try {
    return v.parse(stateSchema, parseJson(readFileSync(file, 'utf8')));
  } catch {
    return v.parse(stateSchema, {});
  }
}

function removeOldFolders(parent: string): void {
  for (const name of readdirSync(parent).filter((each) => each.startsWith('session-'))) {
    const folder = join(parent, name);
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();

    if (Date.now() - changedAt > KEEP_FOLDERS_MS) rmSync(folder, { recursive: true, force: true });
  }
}
