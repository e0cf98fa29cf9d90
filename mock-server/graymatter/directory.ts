import { randomUUID } from 'node:crypto';
import { isoTime } from '../support/json.ts';
import { RELEASE_OWNER } from './accounts.ts';
import { springError } from './errors.ts';

export interface AgentRecord {
  id: string;
  name?: string;
  heartbeatEnabled: boolean;
  workflows: unknown[];
  eventTriggers: unknown[];
  ownerId: string;
  createdDate: string;
  lastModifiedDate: string;
  trashed: boolean;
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

  get(id: string): AgentRecord {
    const record = this.#records.get(id);
    if (!record) throw springError(404, 'Agent not found');
    return record;
  }

  add(fields: Partial<AgentRecord>): AgentRecord {
    const time = isoTime(this.#now());
    const record = {
      id: randomUUID(),
      heartbeatEnabled: false,
      workflows: [],
      eventTriggers: [],
      ownerId: RELEASE_OWNER.id,
      createdDate: time,
      lastModifiedDate: time,
      trashed: false,
      ...fields,
    };

    this.#records.set(record.id, record);
    return record;
  }

  update(id: string, fields: Partial<AgentRecord>): AgentRecord {
    return Object.assign(this.get(id), fields, { lastModifiedDate: isoTime(this.#now()) });
  }

  remove(id: string): void {
    this.#records.delete(this.get(id).id);
  }
}
