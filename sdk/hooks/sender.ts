import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { Api } from '../api.ts';
import { hasCode } from '../error.ts';
import type { ServerOptions } from '../types.ts';
import { eventOf, gapBeside } from './events.ts';
import { askFile, lockFile, runningSender, tellSender, writeWhole } from './handOver.ts';
import { Inbox } from './inbox.ts';
import type { Entry } from './input.ts';
import { Outbox, serverKey } from './outbox.ts';
import { branchOf, repositoryOf } from './repository.ts';
import { advance, readState, type SessionState, saveState, stateFile } from './state.ts';
import { removeIfEmpty, tidyOtherSessions } from './tidy.ts';

const LOOK_EVERY_MS = 50;
const RENEW_LOCK_EVERY_MS = 5000;
const RETRY_AFTER_MS = 1000;

/** Longer than most pauses within a turn. The next hook starts another sender. */
const EXIT_WHEN_IDLE_MS = 60_000;

/** Gives a hook's message to the session's sender, or becomes that sender if there is none. */
export async function send(folder: string, server: ServerOptions, message: string): Promise<void> {
  while (isAnothers(folder)) {
    if (await tellSender(folder, message)) return;
    await sleep(LOOK_EVERY_MS);
  }

  void tidyOtherSessions(folder, server);
  for (const left of await new Sender(folder, server).run(message))
    await send(folder, server, left);
}

function isAnothers(folder: string): boolean {
  return (runningSender(folder) ?? process.pid) !== process.pid;
}

/** Masks and sends what the hooks of one session hand over, until it ends or goes quiet. */
class Sender {
  readonly #folder: string;
  readonly #server: ServerOptions;
  readonly #state: SessionState;
  readonly #inbox: Inbox;
  readonly #outbox: Outbox;
  #isSending = false;
  #hasEnded = false;
  #failedAt = 0;
  #heardAt = Date.now();
  #lockedAt = 0;

  constructor(folder: string, server: ServerOptions) {
    this.#folder = folder;
    this.#server = server;
    this.#state = readState(folder);
    this.#inbox = new Inbox(folder);
    this.#outbox = new Outbox(folder, serverKey(server));
  }

  /** If another sender wins the lock, resolves with the messages that must go to that one. */
  async run(firstMessage: string): Promise<string[]> {
    this.#inbox.add(firstMessage);

    while (this.#holdLock()) {
      this.#inbox.listenIfNobodyDoes();
      for (const entry of this.#inbox.take()) this.#take(entry);

      // No later event may ever come to carry the gap.
      if (this.#outbox.addGap(this.#state)) this.#save();

      // Not awaited: a slow server must not keep a waiting hook from learning that its call ran.
      if (this.#hasWork() && !this.#isSending && Date.now() - this.#failedAt > RETRY_AFTER_MS) {
        void this.#send();
      }

      if (!this.#isDone()) await sleep(LOOK_EVERY_MS);
      else if (this.#leave()) return [];
    }

    // The socket may be ours. The winner makes a new one.
    this.#inbox.turnAway();
    return this.#inbox.left();
  }

  /** Two hooks at once may each start a sender. The one that the lock names goes on. */
  #holdLock(): boolean {
    if (isAnothers(this.#folder)) return false;
    if (Date.now() - this.#lockedAt < RENEW_LOCK_EVERY_MS) return true;

    writeWhole(lockFile(this.#folder), String(process.pid));

    // A sender that was killed has left its socket behind.
    if (this.#lockedAt === 0) this.#inbox.turnAway();
    this.#lockedAt = Date.now();

    return true;
  }

  #take(entry: Entry | string): void {
    if (typeof entry === 'string') {
      this.#state.lost.push(entry);
    } else if (!isLateDecision(entry, this.#state)) {
      this.#heardAt = Date.now();
      this.#hasEnded = entry.input.hook_event_name === 'SessionEnd';
      this.#follow(entry);
      this.#queue(entry);
    }

    this.#save();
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

    for (const { requestId } of before.filter((call) => !state.calls.includes(call))) {
      if (requestId !== undefined) rmSync(askFile(this.#folder, requestId), { force: true });
    }

    if (entry.requestId === undefined || entry.decision !== undefined) return;

    const { folder } = state.calls.find((call) => call.requestId === entry.requestId) ?? {};
    const context = { folder, prompt: state.prompt };

    writeWhole(askFile(this.#folder, entry.requestId), JSON.stringify(context));
  }

  #queue(entry: Entry): void {
    const event = entry.asksOnly ? undefined : eventOf(entry, this.#state);
    if (event === undefined) return;

    this.#state.blankGap = { event: gapBeside(event, 0), server: serverKey(this.#server) };
    this.#outbox.addGap(this.#state);
    this.#outbox.add(entry.ticket, event);
  }

  #hasWork(): boolean {
    return !this.#outbox.isEmpty() || this.#state.reports.length > 0;
  }

  #isDone(): boolean {
    if (!this.#inbox.isEmpty()) return false;
    if (Date.now() - this.#heardAt > EXIT_WHEN_IDLE_MS) return true;
    if (!this.#hasEnded || this.#isSending || this.#state.reports.length > 0) return false;

    return this.#outbox.isEmpty() || this.#failedAt >= this.#heardAt;
  }

  /** A hook leaves its ticket before it looks for us, so what comes now is seen by one of us. */
  #leave(): boolean {
    this.#inbox.turnAway();
    rmSync(lockFile(this.#folder), { force: true });
    this.#lockedAt = 0;

    if (!this.#inbox.isEmpty()) return false;

    if (this.#hasEnded) {
      rmSync(stateFile(this.#folder), { force: true });
      removeIfEmpty(this.#folder);
    }

    return true;
  }

  async #send(): Promise<void> {
    this.#isSending = true;

    try {
      this.#outbox.trim();

      const api = await Api.open(this.#server);
      while (this.#hasWork()) await this.#sendNext(api);
    } catch {
      this.#failedAt = Date.now();
    } finally {
      this.#isSending = false;
    }
  }

  /** A report that the server refuses is dropped, since it would refuse it again. */
  async #sendNext(api: Api): Promise<void> {
    const [report] = this.#state.reports;
    if (report === undefined) return this.#outbox.sendNext(api);

    await api.call({ ...report, reply: v.unknown() }).catch((error: unknown) => {
      if (hasCode(error, 'unreachable')) throw error;
    });

    this.#state.reports = this.#state.reports.filter((each) => each !== report);
    this.#save();
  }

  #save(): void {
    saveState(this.#folder, this.#state);
  }
}

/** Its call is over, so the session must not look as if it were at work again. */
function isLateDecision({ decision, requestId }: Entry, { calls }: SessionState): boolean {
  return decision !== undefined && !calls.some((call) => call.requestId === requestId);
}
