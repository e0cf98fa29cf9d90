import { openDB } from 'idb';
import { busSocketUrl, TOPIC } from './topic.ts';

/** Baselines: the least that any page must do, to compare the console's figures with. */

/** Writes each event's message to one text node. Resolves once it is subscribed. */
export function writeBusToPage(): Promise<void> {
  const text = document.body.appendChild(new Text());
  const socket = new WebSocket(busSocketUrl(location.origin), 'v12.stomp');

  socket.onopen = () => socket.send('CONNECT\naccept-version:1.2\n\n\0');

  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Error('The bare page could not reach the bus.'));

    socket.onmessage = ({ data }: MessageEvent<string>) => {
      if (data.startsWith('CONNECTED')) {
        socket.send(`SUBSCRIBE\nid:0\ndestination:${TOPIC}\n\n\0`);
        resolve();
      } else if (data.startsWith('MESSAGE')) {
        text.data = JSON.parse(data.slice(data.indexOf('\n\n'), -1)).payload.data.message;
      }
    };
  });
}

/** The same for a daemon's stream, read from the daemon's own origin. */
export function writeDaemonToPage(): Promise<unknown> {
  const text = document.body.appendChild(new Text());
  const stream = new EventSource(`/v1/events?since=${Number.MAX_SAFE_INTEGER}`);

  stream.addEventListener('tool.requested', ({ data }) => {
    text.data = JSON.parse(data).payload.summary;
  });

  return new Promise((resolve) => stream.addEventListener('ping', resolve));
}

/** Reads the stored journal and parses each line. Returns how many there were, and the ms it took. */
export async function readJournal(): Promise<{ entries: number; ms: number }> {
  const startedAt = performance.now();
  const database = await openDB('swarmdeck');
  let entries = 0;

  for (const { text } of await database.getAll('chunks')) {
    for (const line of text.split('\n')) entries += Number('input' in JSON.parse(line));
  }

  database.close();
  return { entries, ms: performance.now() - startedAt };
}

export interface BenchWorker {
  /** Posts a message, and resolves with the worker's next. */
  ask<Reply>(message: unknown): Promise<Reply>;
}

/** Shared, like the engine. Playwright inspects a dedicated worker's every frame, which slows it. */
export function startWorker(script: string): BenchWorker {
  const worker = new SharedWorker(URL.createObjectURL(new Blob([script])));

  return {
    ask: (message) =>
      new Promise((resolve, reject) => {
        worker.port.onmessage = ({ data }) =>
          data instanceof Error ? reject(data) : resolve(data);
        worker.port.postMessage(message);
      }),
  };
}
