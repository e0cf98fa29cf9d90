import { randomUUID } from 'node:crypto';
import { isoTime } from '../support/json.ts';
import { RELEASE_OWNER } from './accounts.ts';

class AgentRecord {
  id: string = randomUUID();
  name?: string;
  heartbeatEnabled = false;
  workflows: unknown[] = [];
  eventTriggers: unknown[] = [];
  ownerId = RELEASE_OWNER.id;
  createdDate: string;
  lastModifiedDate: string;
  trashed = false;

  constructor(time: string) {
    this.createdDate = time;
    this.lastModifiedDate = time;
  }
}

/** The durable Agent records. Names need not be unique, and no field names a live instance. */
export class Directory {
  readonly #records = new Map<string, AgentRecord>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  all(): AgentRecord[] {
    return [...this.#records.values()];
  }

  add(fields: Partial<AgentRecord>): AgentRecord {
    const record = { ...new AgentRecord(isoTime(this.#now())), ...fields };
    this.#records.set(record.id, record);
    return record;
  }
}
