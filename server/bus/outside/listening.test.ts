import { describe, expect, it } from 'vitest';
import { events, startGrayMatter } from '../../../mock-server/index.ts';
import { startConsole, until } from '../../testing/requests.ts';
import { keep } from '../../testing/scratch.ts';
import { bearer, entriesOf, heard, openPage, watched } from '../testing/watched.ts';

const merged = () => events.event('git.merged', events.agent('codex'));
const gapsOf = async (server) => (await entriesOf(server)).flatMap(({ entry }) => entry.gap ?? []);

describe('the server’s listener', () => {
  it.each([true, false])(
    'is subscribed by the time that it is ready (receipts: %s)',
    async (receipts) => {
      const { bus, server } = await watched({ bus: { receipts } });

      await server.sees(bus.publish(events.deployRequest()).eventId);
      expect(server.lines).toContain('Listening to the bus.');
    },
  );

  it('finds the WebSocket below a SockJS address', async () => {
    const bus = await keep(startGrayMatter({ plainBroker: true, socketPath: '/ws/websocket' }));
    const server = await startConsole({ broker: `${bus.url.replace('http', 'ws')}/ws` });

    await server.sees(bus.publish(events.deployRequest()).eventId);
  });

  it('records the time that it was down as a gap, and doubts what was open', async () => {
    const world = await watched();
    const { eventId } = await heard(world, events.deployRequest());
    expect(await gapsOf(world.server)).toEqual([]);

    let downAt = 0;
    await world.server.restart(() => {
      downAt = Date.now();
    });

    const [gap, ...others] = await gapsOf(world.server);
    expect([gap.from <= downAt, gap.to >= downAt, others]).toEqual([true, true, []]);
    await world.server.sees(eventId, { doubts: [expect.stringMatching(/was not listening/)] });
  });

  it('leaves pages alone while the bus refuses its sign-in, and says what to set', async () => {
    const { server } = await watched({ bus: { requireSignIn: true } });
    const { graymatter } = (await server.call('config.json')).body;

    expect(graymatter.log).toBeUndefined();
    expect(graymatter.aloneBecause).toMatch(/SWARMDECK_GRAYMATTER_TOKEN/);
    expect(server.lines.at(-1)).toMatch(/^Not listening to the bus.*SWARMDECK_GRAYMATTER_TOKEN/);
  });

  it('changes the page’s settings when its sign-in stops being accepted', async () => {
    const { bus, server } = await watched();
    const before = (await server.call('config.json')).body;

    bus.configure({ requireSignIn: true });
    bus.cut();

    await until(async () => {
      const after = (await server.call('config.json')).body;

      expect([before.graymatter.log, after.graymatter.log]).toEqual(['swarm', undefined]);
      expect(after.server.settings).not.toBe(before.server.settings);
    });
  });

  it('is one at a time on a shared data folder, and the other takes over', async () => {
    const bus = await keep(startGrayMatter());
    const first = await startConsole({ graymatter: bus.url });
    const second = await startConsole({ graymatter: bus.url, dataDir: first.dataDir });
    const page = await openPage(second);

    await until(() => expect(bus.subscribers('/topic/messages')).toBe(1));
    await page.isLive();

    // With no id of its own, it would be stored twice if both listened.
    bus.publish({ type: 'broadcast', payload: 'Hello' }, '/topic/messages');
    const request = await heard({ bus, server: second }, events.deployRequest());
    const record = await second.sees(request.eventId);

    expect(await entriesOf(second)).toHaveLength(2);
    await until(() => expect(page.holds(request)).toBe(true));

    const votes = await Promise.all([
      first.vote(record, { choice: 'approve' }),
      second.vote(record, { choice: 'deny' }),
    ]);
    expect(votes.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(bus.sent.all()).toHaveLength(1);

    await first.restart(async () => {
      await until(async () => expect(await gapsOf(second)).toHaveLength(1));
      await heard({ bus, server: second }, merged());
    });
  });
});

describe('a page on the log', () => {
  it('sees what came before it opened, and resumes after a reload with no gap', async () => {
    const world = await watched();
    const early = await heard(world, merged());
    const first = await openPage(world.server);

    await first.isLive();
    first.connection.close();

    const missed = await heard(world, merged());
    const second = await openPage(world.server, { restore: first.journal });
    await second.isLive();

    expect([first.holds(early), second.holds(missed), second.gaps]).toEqual([true, true, []]);
    expect(
      second.journal.flatMap(({ input }) => (input.kind === 'event' ? input.seq : [])),
    ).toEqual([1, 2]);
    expect(world.bus.subscribers('/topic/agents')).toBe(1);
  });

  it('is not live while the bus is down, and then shows the gap', async () => {
    const world = await watched();
    const page = await openPage(world.server);
    await page.isLive();

    world.bus.stop();
    await until(() => expect(page.status.state).toBe('down'));
    expect(page.status.problems[0].cause).toMatch(/Cannot reach the bus/);

    world.bus.start();
    await page.isLive();
    expect(page.gaps).toMatchObject([
      { reason: expect.stringMatching(/server was not listening/) },
    ]);
  });

  it('notices another database, and reads that from its start', async () => {
    const before = await watched();
    await heard(before, merged(), merged());

    const first = await openPage(before.server);
    await first.isLive();

    const after = await watched();
    const event = await heard(after, merged());
    const second = await openPage(after.server, { restore: first.journal });
    await second.isLive();

    expect(second.holds(event)).toBe(true);
    expect(second.gaps).toMatchObject([{ reason: expect.stringMatching(/another database/) }]);
  });

  it('sends a roll call under its own sign-in', async () => {
    const { bus, server } = await watched();
    const credential = {
      secret: bus.tokenFor(),
      identity: { username: 'release-owner', roles: [] },
    };
    const page = await openPage(server, { credential });

    await page.isLive();
    await page.connection.act({ type: 'roll-call' });

    await until(() =>
      expect(bus.sent.all()).toMatchObject([
        { username: 'release-owner', message: { type: 'swarm.presence.rollcall' } },
      ]),
    );
  });
});

describe('access to the log', () => {
  it.each(['error', 'close', 'silence'])(
    'is by topic, when a bus refuses by %s',
    async (refusesBy) => {
      const world = await watched();
      const { bus, server } = world;
      const [request, merge] = [events.deployRequest(), merged()];
      const stranger = {};

      await heard(world, request, merge);
      bus.configure({ refusedTopics: ['/topic/agent-commands'], refusesBy });

      const page = await openPage(server);
      const entries = await entriesOf(server, stranger);

      expect(entries.map(({ entry }) => entry.input.id)).toEqual([merge.eventId]);
      expect((await server.call(`v1/events/${request.eventId}`, undefined, stranger)).status).toBe(
        404,
      );
      expect((await server.call('v1/activity', undefined, stranger)).body.items).toMatchObject([
        { id: merge.eventId },
      ]);
      expect(
        (await server.call(`v1/activity/${request.eventId}`, undefined, stranger)).status,
      ).toBe(404);
      expect((await server.call('v1/requests', undefined, stranger)).body).toMatchObject({
        items: [],
        withheld: expect.stringMatching(/does not let your sign-in/),
      });

      await page.isLive();
      expect([page.holds(request), page.holds(merge)]).toEqual([false, true]);
      expect(page.status.blindSpots).toContainEqual(
        expect.stringMatching(/agent-commands are not seen/),
      );
    },
    30_000,
  );

  it('is refused without a sign-in that the bus accepts, and while the bus cannot be asked', async () => {
    const bus = await keep(startGrayMatter({ requireSignIn: true }));
    const env = { SWARMDECK_GRAYMATTER_TOKEN: bus.tokenFor() };
    const server = await startConsole({ graymatter: bus.url, env }, bearer(bus.tokenFor()));
    const { eventId } = await heard({ bus, server }, events.deployRequest());
    const statusFor = async (headers) =>
      (await server.call(`v1/events/${eventId}`, undefined, headers)).status;

    expect([await statusFor({}), await statusFor(bearer('made-up'))]).toEqual([403, 403]);

    const page = await openPage(server);
    await until(() => expect(page.status.state).toBe('sign-in'));

    bus.stop();
    await until(async () => expect(await statusFor(undefined)).toBe(502));
  });
});
