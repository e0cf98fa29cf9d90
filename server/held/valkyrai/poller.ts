import { isOpen } from '../../../src/decisions/record.ts';
import { stateOf } from '../../../src/sources/graymatter/decisions/approvalDecision.ts';
import { Poller } from '../../../src/sources/kit/poller.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { unanswered } from '../follow.ts';
import type { ApprovalClient } from './client.ts';
import { recordApproval } from './record.ts';

const INTERVAL_MS = 5000;

/**
 * Records approvals as they open and close, under the server's own sign-in. Each server does so, with
 * no lease: ValkyrAI keeps the state, so reading it twice doubles nothing.
 */
export class ApprovalPoller {
  readonly #store: RequestStore;
  readonly #client: ApprovalClient;
  readonly #poller = new Poller(INTERVAL_MS, () => this.#poll().catch(() => {}));
  /** The open records that this sign-in could read. Only for those does a 404 mean "gone". */
  #readable = new Map<string, string>();

  constructor(store: RequestStore, client: ApprovalClient) {
    this.#store = store;
    this.#client = client;

    this.#poller.start();
    void this.#poller.run();
  }

  close(): void {
    this.#poller.stop();
    this.#client.close();
  }

  async #poll(): Promise<void> {
    const listed = (await this.#client.list()).filter((each) => stateOf(each) === 'pending');
    const ids = new Set(listed.map(({ id }) => id));
    const readable = new Map<string, string>();

    for await (const record of this.#store.changedAfter('graymatter', 0, { activeOnly: true })) {
      if (record.origin === 'valkyrai' && isOpen(record)) ids.add(record.thread);
    }

    for (const id of ids) {
      const recordId = await this.#follow(id);
      if (recordId !== undefined) readable.set(id, recordId);
    }

    this.#readable = readable;
  }

  async #follow(id: string): Promise<string | undefined> {
    const version = await this.#store.newestVersion();
    const reading = await this.#client.read(id);
    if (reading.ok) return (await recordApproval(this.#store, this.#client, reading, version)).id;

    const recordId = this.#readable.get(id);
    if (recordId === undefined || reading.status !== 404) return recordId;

    await this.#store.update(recordId, (record) =>
      isOpen(record) ? unanswered(record, 'withdrawn', this.#store.deps.now()) : record,
    );

    return undefined;
  }
}
