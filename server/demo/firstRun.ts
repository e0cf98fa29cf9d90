import type { Server as HttpServer, IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { AgentTokens } from '../agents/tokens.ts';
import type { Database } from '../db/database.ts';
import { readFact, writeFact } from '../db/facts.ts';
import type { Parts } from '../parts.ts';

/** The demo is a second server, with a database in memory and keys of its own. */
export interface DemoServer {
  http: HttpServer;
  close(): Promise<void>;
}

const AGENT_SEEN = 'agent seen';

/** How soon the demo ends when an agent reaches another server on the same database. */
const CHECK_EVERY_MS = 1000;

/** Shows people the demo until the first agent connects. Agents only ever reach the real server. */
export class FirstRun {
  readonly #database: Database;
  readonly #log: (line: string) => void;
  readonly #openResponses = new Set<ServerResponse>();
  #demo: DemoServer | undefined;
  #closing: Promise<void> | undefined;
  #isNoted = false;

  constructor(database: Database, tokens: AgentTokens, log: (line: string) => void) {
    this.#database = database;
    this.#log = log;

    tokens.onUse(() => this.#noteAgent());
  }

  get isPlaying(): boolean {
    return this.#demo !== undefined;
  }

  /** Starts the demo, unless an agent has ever connected. */
  async play(startDemoServer: () => Promise<DemoServer>, parts: Parts): Promise<void> {
    if (await this.#wasAgentSeen()) return;

    this.#demo = await startDemoServer();
    parts.add({ close: () => this.#stop() });

    parts.repeat(CHECK_EVERY_MS, async () => {
      if (this.isPlaying && (await this.#wasAgentSeen())) this.#end();
    });
  }

  passRequest(request: IncomingMessage, response: ServerResponse): void {
    this.#openResponses.add(response);
    response.once('close', () => this.#openResponses.delete(response));

    this.#demo?.http.emit('request', request, response);
  }

  passUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#demo?.http.emit('upgrade', request, socket, head);
  }

  async #wasAgentSeen(): Promise<boolean> {
    return (await readFact(this.#database.sql, AGENT_SEEN)) !== undefined;
  }

  /** If the write fails, the agent's next call tries again. */
  async #noteAgent(): Promise<void> {
    if (this.#isNoted) return;
    this.#end();

    try {
      if (!(await this.#wasAgentSeen())) {
        await this.#database.write(({ sql }) => writeFact(sql, AGENT_SEEN, String(Date.now())));
      }

      this.#isNoted = true;
    } catch {}
  }

  #end(): void {
    if (!this.isPlaying) return;

    this.#log('An agent has connected, so the demo has ended. To see it again, use --demo.');
    this.#stop().catch(console.error);
  }

  /** Pages find the real server's settings when their streams connect again. */
  async #stop(): Promise<void> {
    for (const response of this.#openResponses) response.destroy();

    this.#closing ??= this.#demo?.close();
    this.#demo = undefined;

    await this.#closing;
  }
}
