import { describe, expect, it } from 'vitest';
import { events, RELEASE_OWNER, startGrayMatter } from '../index.ts';
import { kept, stompClient } from '../testing/clients.ts';

const bearer = (token) => ({ headers: { Authorization: `Bearer ${token}` } });

async function listening(bus, topic = '/topic/messages') {
  const client = await stompClient(bus.wsUrl);
  const subscription = bus.frames.next(({ command }) => command === 'SUBSCRIBE');
  client.subscribe(topic);
  await subscription;
  return client;
}

describe('the STOMP broker', () => {
  it('delivers any text intact, and nothing from before the subscription', async () => {
    const bus = await kept(startGrayMatter());
    bus.publish({ text: 'earlier' });
    const client = await listening(bus);

    bus.publish({ text: 'naïve 🚀: a\nb' });

    expect(await client.messages.waitFor()).toEqual({ text: 'naïve 🚀: a\nb' });
  });

  it('replays only as many messages as it was told to keep', async () => {
    const bus = await kept(startGrayMatter({ replay: 2 }));
    for (const number of [1, 2, 3]) bus.publish({ number });

    expect(await (await listening(bus)).messages.waitFor()).toEqual({ number: 2 });
  });

  it('sends heart-beats to a client that asks for them', async () => {
    const bus = await kept(startGrayMatter({ heartbeatMs: 5 }));
    const { happenings } = await stompClient(bus.wsUrl, { heartbeatMs: 5 });

    expect(await happenings.next()).toBe('heartbeat');
  });

  it('echoes a chat message, and logs it unwrapped', async () => {
    const bus = await kept(startGrayMatter());
    const client = await listening(bus);
    const { eventId } = events.deployRequest();

    client.send('/app/chat', events.wrapped({ eventId }));

    expect(await client.messages.waitFor()).toEqual({ eventId });
    expect(bus.sent.all()).toMatchObject([{ destination: '/app/chat', message: { eventId } }]);
  });

  it('splits a queue between its subscribers', async () => {
    const queue = '/queue/agents/codex-01/commands';
    const bus = await kept(startGrayMatter());
    const clients = [await listening(bus, queue), await listening(bus, queue)];

    for (const number of [1, 2]) bus.publish({ number }, queue);

    const received = await Promise.all(clients.map(({ messages }) => messages.waitFor()));
    expect(received).toEqual([{ number: 1 }, { number: 2 }]);
  });

  it('takes a current token, and neither a revoked one nor none', async () => {
    const bus = await kept(startGrayMatter({ requireSignIn: true }));
    const revoked = bus.tokenFor();
    bus.revokeTokens();

    expect((await stompClient(bus.wsUrl, bearer(bus.tokenFor()))).greeting).toBe('connected');
    expect((await stompClient(`${bus.wsUrl}?token=${bus.tokenFor()}`)).greeting).toBe('connected');
    expect((await stompClient(bus.wsUrl, bearer(revoked))).greeting).toMatch('Unauthorized');
    expect((await stompClient(bus.wsUrl)).greeting).toMatch('Unauthorized');
  });

  it('closes the socket over a refused topic, without naming it', async () => {
    const bus = await kept(startGrayMatter({ refusedTopics: ['/topic/agent-commands'] }));
    const { happenings } = await listening(bus, '/topic/agent-commands');

    await happenings.waitFor((happening) => happening === 'closed');
    expect(happenings.all()[1]).toMatch(/Access is denied$/);
  });

  it('has no subscribers from the moment that it is cut', async () => {
    const bus = await kept(startGrayMatter());
    const { happenings } = await listening(bus);

    bus.cut();

    expect(bus.subscribers('/topic/messages')).toBe(0);
    expect(await happenings.next()).toBe('closed');
  });
});

describe('as a plain broker', () => {
  it('signs in by login and passcode, and ignores a bearer', async () => {
    const bus = await kept(startGrayMatter({ plainBroker: true, requireSignIn: true }));
    const headers = { login: RELEASE_OWNER.username, passcode: RELEASE_OWNER.password };

    expect((await stompClient(bus.wsUrl, { headers })).greeting).toBe('connected');
    expect((await stompClient(bus.wsUrl, bearer(bus.tokenFor()))).greeting).toMatch('Bad CONNECT');
  });

  it.each([
    ['/topic/workflow/x', 'error: Invalid destination'],
    ['/app/chat', 'error: Unknown destination'],
  ])('refuses %s', async (destination, error) => {
    const bus = await kept(startGrayMatter({ plainBroker: true }));
    const client = await stompClient(bus.wsUrl);

    client.send(destination, {});

    expect(await client.happenings.next()).toBe(error);
  });
});
