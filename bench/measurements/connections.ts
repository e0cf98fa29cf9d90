import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { agent } from '../../mock-server/graymatter/events/envelope.ts';
import { events } from '../../mock-server/index.ts';
import { type Deck, withDeck } from '../support/deck.ts';
import type { Measurement } from '../support/figures.ts';
import { sized } from '../support/sizes.ts';
import { builtInBus, type Connection, connect, inLanes } from '../support/stomp.ts';

const FEW = sized(1000, 10);
const MANY = 10 * FEW;
const HEARTBEAT_MS = sized(10_000, 500);

/** Linux counts processor time in hundredths of a second. */
const TICK_MICROSECONDS = 10_000;

/** The server's memory and processor time with 10,000 connected agents, beside 1,000. */
export const connections: Measurement = async ({ onPostgres }) => {
  const few = await withDeck(onPostgres, (deck) => costOf(deck, FEW));
  const many = await withDeck(onPostgres, (deck) => costOf(deck, MANY));

  return [
    { name: `${FEW} agents: memory, highest`, value: few.megabytes, unit: 'MB' },
    { name: `${MANY} agents: memory, highest`, value: many.megabytes, unit: 'MB', atMost: 400 },
    { name: `${FEW} agents: processor time`, value: few.perEvent, unit: 'µs/event' },
    { name: `${MANY} agents: processor time`, value: many.perEvent, unit: 'µs/event' },
    { name: 'Ten times the agents', value: many.perEvent / few.perEvent, unit: '×', atMost: 1.5 },
  ];
};

async function costOf(deck: Deck, count: number): Promise<{ megabytes: number; perEvent: number }> {
  const names = Array.from({ length: count }, (_, index) => `worker-${index}`);
  const agents: { name: string; connection: Connection }[] = [];

  /** One heartbeat from each, spread evenly. */
  async function beat(): Promise<void> {
    const startedAt = performance.now();
    const receipts: Promise<void>[] = [];

    for (const [index, { name, connection }] of agents.entries()) {
      const wait = startedAt + (index * HEARTBEAT_MS) / count - performance.now();
      if (wait > 0) await sleep(wait);

      receipts.push(
        connection.send('/topic/agents', JSON.stringify(events.heartbeat(agent(name)))),
      );
    }

    await Promise.all(receipts);
  }

  try {
    await inLanes(names, 50, async (name) => {
      const connection = await connect(builtInBus(deck));

      agents.push({ name, connection });
      await connection.subscribe(`/queue/agents/${name}-01/commands`);
    });

    // The first round also claims each agent's id.
    await beat();

    const before = processorMicroseconds(deck.pid);
    await beat();
    await beat();

    const perEvent = (processorMicroseconds(deck.pid) - before) / (2 * count);
    const peak = /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${deck.pid}/status`, 'utf8'));

    return { megabytes: (Number(peak?.[1]) * 1024) / 1e6, perEvent };
  } finally {
    for (const { connection } of agents) connection.close();
  }
}

function processorMicroseconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MICROSECONDS;
}
