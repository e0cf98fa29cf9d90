import { describe, expect, it } from 'vitest';
import { teamServer } from '../people/testing/teamServer.ts';
import { until } from '../testing/requests.ts';
import { keep } from '../testing/scratch.ts';
import { isAllowedAddress, publicLookup } from './address.ts';
import { startPushService } from './testing/pushService.ts';

async function team() {
  const service = await keep(startPushService());
  const server = await teamServer({ pushOrigins: [service.origin] });
  const shipper = await server.addAgent('shipper');

  async function subscribe(name) {
    const phone = service.newBrowser();
    const person = await server.join(name, 'approver');

    expect((await person.call('PUT', 'v1/push', phone.subscription)).status).toBe(200);
    return phone;
  }

  const ask = (id, more = {}) =>
    shipper.call('POST', 'v1/requests', {
      id,
      title: `Ship ${id}`,
      command: './ship --now',
      ...more,
    });

  return { server, service, subscribe, ask };
}

const titles = (phone) => phone.received.map(({ message }) => message.body);

describe('Web Push', () => {
  it('names the agent and the title, never the command, and reminds once', async () => {
    const { server, subscribe, ask } = await team();
    const phone = await subscribe('ada');

    await ask('4.15', { ttlMs: 6000 });
    await until(() => expect(phone.received).toHaveLength(2));

    const [{ message, headers }, reminder] = phone.received;
    const { publicKey } = (await server.asOwner('GET', 'v1/push')).body;

    expect(message).toEqual({
      title: 'shipper is waiting for you',
      body: 'Ship 4.15',
      route: './decisions/4.15',
      tag: 'request 4.15',
    });
    expect(headers.authorization).toContain(`k=${publicKey}`);
    expect(reminder.message.title).toBe('A request from shipper is about to expire');
  });

  it('stops for a subscription that is gone, and for people who may no longer answer', async () => {
    const { server, subscribe, ask } = await team();
    const [gone, removed, staying] = [
      await subscribe('ada'),
      await subscribe('bo'),
      await subscribe('cy'),
    ];
    gone.status = 410;

    await ask('one');
    await until(() => expect([gone, removed, staying].flatMap(titles)).toHaveLength(3));
    await server.asOwner('DELETE', 'v1/people/bo');

    await ask('two');
    await ask('three');
    await until(() => expect(titles(staying)).toContain('Ship three'));

    expect([titles(gone), titles(removed)]).toEqual([['Ship one'], ['Ship one']]);
  });

  it('refuses a viewer, and a service on loopback that the config does not list', async () => {
    const { server, service } = await team();
    const unlisted = (await keep(startPushService())).newBrowser();
    const viewer = await server.join('ada', 'viewer');

    expect((await viewer.call('PUT', 'v1/push', service.newBrowser().subscription)).status).toBe(
      403,
    );
    expect(await server.asOwner('PUT', 'v1/push', unlisted.subscription)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining('pushOrigins') },
    });
  });
});

describe('the address of a push service', () => {
  it.each([
    'https://127.0.0.1/x',
    'https://2130706433/x',
    'https://[::1]/x',
    'https://[::ffff:127.0.0.1]/x',
    'https://localhost./x',
    'https://push.localhost/x',
    'http://push.example/x',
    'https://name:word@push.example/x',
    'not an address',
  ])('may not be %s', (address) => {
    expect(isAllowedAddress(address, [])).toBe(false);
  });

  it('may be a public HTTPS host', () => {
    expect(isAllowedAddress('https://push.example/x', [])).toBe(true);
  });

  it.each([true, false])('may not be a name that resolves to loopback (all: %s)', async (all) => {
    const error = await new Promise((resolve) => publicLookup('localhost', { all }, resolve));
    expect(error.message).toBe('localhost is not a public host');
  });
});
