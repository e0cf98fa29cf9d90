import { describe, expect, it } from 'vitest';
import { startDaemon } from '../../mock-server/index.ts';
import { startConsole } from '../testing/requests.ts';
import { keep } from '../testing/scratch.ts';

async function start() {
  const daemon = await keep(startDaemon({ version: 'newest' }));
  const env = { SWARMDECK_SWARMD_TOKEN: daemon.token };
  const server = await startConsole({ swarmd: daemon.url, env });

  const ask = (command) => server.sees(daemon.askRunPermission({ command }).id);
  const ids = async (query) =>
    (await server.call(`v1/requests?${query}`)).body.items.map(({ id }) => id);

  async function denied(command, reason = 'No') {
    const record = await ask(command);

    await server.vote(record, { choice: 'deny', reason });
    return server.sees(record.id, { state: 'denied' });
  }

  /** What the stream sends up to `current`. */
  async function updates(query = '') {
    const response = await fetch(server.at(`v1/request-updates?source=swarmd&${query}`));
    let text = '';

    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes('"type":"current"')) break;
    }

    return text.match(/(?<=^data: ).*/gm).map((line) => JSON.parse(line));
  }

  return { server, ask, denied, ids, updates };
}

describe('the routes for requests', { timeout: 30_000 }, () => {
  it('search by state, words and threads, and name a parameter that is wrong', async () => {
    const { server, ask, denied, ids } = await start();
    const [first, second] = [await denied('make one', '100% sure'), await denied('make two')];
    const open = await ask('make three');

    expect(await ids('state=closed&q=&cursor=')).toEqual([second.id, first.id]);
    expect(await ids('state=pending')).toEqual([open.id]);
    expect(await ids('q=MAKE+100%25')).toEqual([first.id]);
    expect(await ids(`thread=${first.thread}&thread=${open.thread}`)).toEqual([open.id, first.id]);
    expect(await ids('to=2001-01-01')).toEqual([]);

    for (const name of ['state', 'cursor', 'from']) {
      expect(await server.call(`v1/requests?${name}=nonsense`)).toMatchObject({
        status: 400,
        body: { error: expect.stringContaining(name) },
      });
    }
  });

  it('reveal an open request, note who looked, and refuse once it has closed', async () => {
    const { server, ask } = await start();
    const record = await ask('mysql -pTr0ub4dor shop');
    const reveal = () => server.call(`v1/requests/${record.id}/reveal`, {});

    expect(JSON.stringify(record)).not.toContain('Tr0ub4dor');
    expect(JSON.stringify((await reveal()).body)).toContain('mysql -pTr0ub4dor shop');

    await server.vote(record, { choice: 'deny' });
    await server.sees(record.id, { state: 'denied', reveals: [{ by: 'owner' }] });
    expect((await reveal()).status).toBe(409);
  });

  it('erase only a closed request, and tell a page that was away', async () => {
    const { server, ask, denied, ids, updates } = await start();
    const [closed, open] = [await denied('make forgettable'), await ask('make open')];
    const erase = ({ id }) => server.call(`v1/requests/${id}/erasure`, {});

    expect((await erase(open)).status).toBe(409);
    expect((await erase(closed)).body).toMatchObject({ state: 'denied', title: 'Erased request' });
    expect(await ids('q=forgettable')).toEqual([]);

    const sent = await updates(`since=${closed.version}`);
    const { settings } = (await server.call('config.json')).body.server;

    expect(sent.slice(0, 3)).toMatchObject([
      { type: 'hello', settings },
      { record: { id: closed.id, erased: { by: 'owner' } } },
      { record: { id: open.id, state: 'pending' } },
    ]);
    expect(sent.at(-1)).toEqual({ type: 'current', withheld: null });
  });
});
