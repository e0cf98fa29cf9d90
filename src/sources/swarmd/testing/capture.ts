import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

/** The one reply that was captured after the final state, and disagrees with it. */
const TOO_LATE = 'rest/incidents-open-after-ack-all.json';

/** Plays a real daemon's captured replies, as they stood when its newest event was `head`. */
export async function serveCapture(folder: string, head: number) {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');

  const captured = JSON.parse(read('requests.json')).filter(
    (request) =>
      request.method === 'GET' && request.streamSeqAfter <= head && request.file !== TOO_LATE,
  );

  const frames = read('stream.sse')
    .split(/(?<=\n\n)/)
    .map((text) => ({ text, seq: Number(/^id: (\d+)$/m.exec(text)?.[1]) }));

  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');

    if (url.pathname === '/v1/events') {
      const since = Number(url.searchParams.get('since'));
      const replay = frames.filter(({ seq }) => seq > since && seq <= head);

      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(`${replay.map(({ text }) => text).join('')}event: ping\ndata: \n\n`);
      return;
    }

    url.searchParams.delete('limit');
    url.searchParams.delete('watching');

    const reply = captured.findLast(({ path }) => path === url.pathname + url.search);
    const body = reply ? read(reply.file) : NOT_CAPTURED.get(url.pathname);

    response.writeHead(reply?.status ?? (body ? 200 : 404), { 'content-type': 'application/json' });
    response.end(body ?? '404 Not Found');
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,

    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Empty lists, for the moments and projects that nobody asked the daemon about. */
const NOT_CAPTURED = new Map([
  ['/v1/runs', '[]'],
  ['/v1/tasks', '{"source":null,"tasks":[]}'],
  ['/v1/gates', '{"required":[],"runs":[]}'],
  ['/v1/handoffs', '[]'],
]);
