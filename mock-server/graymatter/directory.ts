import { randomUUID } from 'node:crypto';
import { isoTime } from '../support/json.ts';
import { RELEASE_OWNER } from './accounts.ts';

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
}
