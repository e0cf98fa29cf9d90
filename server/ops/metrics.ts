import { sql as raw, type SelectQueryBuilder } from 'kysely';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { EventBus } from '../bus/eventBus.ts';
import { isInLog } from '../bus/log/entry.ts';
import type { Tables } from '../db/tables.ts';
import { ownBackends } from '../decisions/scope.ts';
import type { RequestStore } from '../decisions/store.ts';

const DECISION_SECONDS = [1, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 4 * 3600, 24 * 3600];

const HEARTBEAT_WITHIN_MS = 90_000;

/** Counts and times only: no name, id or text. */
export function createMetrics(store: RequestStore, bus: EventBus | undefined): Registry {
  const registry = new Registry();

  measureRequests(registry, store);
  if (bus) measureBus(registry, store, bus);

  gauge(registry, 'process_resident_memory_bytes', 'Memory in use', () =>
    process.memoryUsage.rss(),
  );
  return registry;
}

function measureRequests(registry: Registry, store: RequestStore): void {
  const { sql } = store.deps.database;
  const isOwn = raw<boolean>`backend || '' in (${raw.join(ownBackends(store.deps))})`;
  const outbox = sql.selectFrom('outbox').where(isOwn);

  gauge(registry, 'swarmdeck_open_requests', 'Requests that wait for a person', () =>
    count(sql.selectFrom('requests').where('active', '=', 1).where('open', '=', 1).where(isOwn)),
  );

  // A reminder is in the outbox long before it is due.
  gauge(registry, 'swarmdeck_outbox_messages', 'Notifications that are due and not yet sent', () =>
    count(outbox.where('made_at', '<=', Date.now())),
  );

  const decisions = new Histogram({
    name: 'swarmdeck_decision_seconds',
    help: 'From the arrival of a request to its ruling, for rulings that this server stored',
    labelNames: ['state'],
    buckets: DECISION_SECONDS,
    registers: [registry],
  });

  store.onSave(async (write, { ruling, state, arrivedAt }, before) => {
    if (!ruling || before?.ruling) return;

    const seconds = Math.max(0, store.deps.now() - arrivedAt) / 1000;
    write.afterCommit(() => decisions.observe({ state }, seconds));
  });
}

function measureBus(registry: Registry, { deps }: RequestStore, bus: EventBus): void {
  const { log } = bus;

  new Counter({
    name: 'swarmdeck_events_total',
    help: 'Entries that all servers have added to the log',
    registers: [registry],

    async collect() {
      const { head } = await log.reader.state();

      this.reset();
      this.inc(head);
    },
  });

  gauge(
    registry,
    'swarmdeck_lag_events',
    'Stored entries that this server has yet to pass on',
    async () => Math.max(0, (await log.reader.state()).head - log.tail.head),
  );

  gauge(
    registry,
    'swarmdeck_log_bytes',
    'The size of the log',
    async () => (await log.reader.state()).bytes,
  );

  gauge(registry, 'swarmdeck_bus_up', '1 while some server hears the bus', () =>
    bus.status().state === 'live' ? 1 : 0,
  );

  gauge(registry, 'swarmdeck_agents', 'Agents with a heartbeat in the last 90 seconds', () =>
    count(
      deps.database.sql
        .selectFrom('events')
        .where('slot', '>', '')
        .where('slot', 'like', 'presence.heartbeat %')
        .where('at', '>', deps.now() - HEARTBEAT_WITHIN_MS)
        .where(isInLog(log.id)),
    ),
  );
}

function gauge(
  registry: Registry,
  name: string,
  help: string,
  read: () => number | Promise<number>,
): void {
  new Gauge({
    name,
    help,
    registers: [registry],

    async collect() {
      this.set(await read());
    },
  });
}

async function count<Table extends keyof Tables>(
  select: SelectQueryBuilder<Tables, Table, object>,
): Promise<number> {
  const [row] = await select.select(raw<number>`count(*)`.as('count')).execute();
  return row?.count ?? 0;
}
