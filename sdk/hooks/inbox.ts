import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { enterSocketFolder, SOCKET_FILE, TICKET_SUFFIX } from './handOver.ts';
import { type Entry, readEntry } from './input.ts';

/** An input may come by way of a process that has yet to start. Later ones wait this long for it. */
const ARRIVES_WITHIN_MS = 3000;

/** The inputs that one session's hooks hand over. They are unmasked, so they stay in memory. */
export class Inbox {
  readonly #folder: string;
  readonly #entries = new Map<string, { entry: Entry; message: string }>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A listener from before is left open, so that it still takes those who have reached it. */
  listenIfNobodyDoes(): void {
    if (existsSync(enterSocketFolder(this.#folder))) return;

    const server = createServer((socket) => {
      text(socket).then(
        (message) => this.add(message),
        () => {},
      );
    });

    server.on('error', () => {}).listen(enterSocketFolder(this.#folder));
    server.unref();
  }

  /** From now on, a hook finds nobody listening. */
  turnAway(): void {
    rmSync(join(this.#folder, SOCKET_FILE), { force: true });
  }

  add(message: string): void {
    const entry = readEntry(message);
    if (entry) this.#entries.set(entry.ticket, { entry, message });
  }

  /** The messages that have not been taken. */
  left(): string[] {
    return [...this.#entries.values()].map(({ message }) => message);
  }

  isEmpty(): boolean {
    return this.#tickets().length === 0;
  }

  /** The inputs in the order of their hooks, with only the ticket for one that never came. */
  *take(): Generator<Entry | string> {
    for (const ticket of this.#tickets()) {
      const entry = this.#entries.get(ticket)?.entry;
      const ageMs = Math.abs(Date.now() - Number.parseInt(ticket, 10));
      if (entry === undefined && ageMs < ARRIVES_WITHIN_MS) return;

      yield entry ?? ticket;

      this.#entries.delete(ticket);
      rmSync(join(this.#folder, ticket + TICKET_SUFFIX), { force: true });
    }
  }

  #tickets(): string[] {
    const left = readdirSync(this.#folder)
      .filter((name) => name.endsWith(TICKET_SUFFIX))
      .map((name) => name.slice(0, -TICKET_SUFFIX.length));

    return [...new Set([...left, ...this.#entries.keys()])].sort();
  }
}
