import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchHome } from '../../e2e/support/command.ts';

const PAGE = `<!doctype html><body><script>
  const stream = new EventSource('/stream');
  stream.onopen = () => document.body.dataset.state = 'live';
  stream.onmessage = ({ data }) => {
    document.body.innerHTML = '<p><button>Approve</button></p>';
    document.body.firstChild.dataset.request = JSON.parse(data).id;
  };
  onclick = () => fetch('/vote', { method: 'POST', body: '{"state": "approved"}' });
</script>`;

/** The least that any gate must do: sync one write, and pass it on to the page or to the asker. */
export async function withBareServer<Result>(
  use: (url: string) => Promise<Result>,
): Promise<Result> {
  const home = await scratchHome();
  const file = await open(join(home.path, 'log'), 'a');
  let [stream, asker]: (ServerResponse | undefined)[] = [];

  const server = createServer(async (request, response) => {
    if (request.method === 'POST') {
      const body = await text(request);

      await file.write(body);
      await file.datasync();

      if (request.url === '/vote') asker?.end(body);
      else stream?.write(`data: ${body}\n\n`);

      response.end('{}');
    } else if (request.url === '/stream') {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      stream.flushHeaders();
    } else if (request.url?.includes('?wait=')) {
      asker = response;
    } else {
      response.setHeader('content-type', 'text/html').end(PAGE);
    }
  });

  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close().closeAllConnections();
    await file.close();
    await home.close();
  }
}
