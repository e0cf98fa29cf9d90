import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { events } from '../../../mock-server/index.ts';
import { approvedContent } from '../../../src/protocol/content.ts';
import { digestOf } from '../../../src/protocol/digest.ts';
import { storedText } from '../../testing/database.ts';
import { until } from '../../testing/requests.ts';
import { builtIn } from '../testing/agents.ts';
import { entriesOf, heard, openPage, watched } from '../testing/watched.ts';
import { retentionSchema } from './retention.ts';

const codex = events.agent('codex');
const merged = (fields = {}) => events.event('git.merged', codex, fields);
const idsIn = async (server) => (await entriesOf(server)).map(({ entry }) => entry.input?.id);

describe('the log', () => {
  it('holds an event once, and only each agent’s newest heartbeat', async () => {
    const world = await watched();
    const [merge, other] = [merged(), events.heartbeat(events.agent('scout'))];
    const beats = [events.heartbeat(codex), events.heartbeat(codex), events.heartbeat(codex)];

    await heard(world, merge, merge, beats[0], other);
    await heard(world, merge, beats[1], beats[2]);

    expect(await idsIn(world.server)).toEqual(
      [merge, other, beats[2]].map(({ eventId }) => eventId),
    );
    expect((await world.server.call(`v1/events/${merge.eventId}`)).body).toEqual(
      JSON.parse(JSON.stringify(merge)),
    );
  });

  it('holds no secret, no salt and no digest that could test a guess', async () => {
    const world = await watched();
    const request = events.deployRequest({
      data: { password: 'hunter2-hunter2' },
      metadata: { salt: 'a-pinch-of-salt' },
    });

    await heard(world, request);
    const kept = await storedText(world.server.dataDir);

    expect(kept).toContain(request.eventId);
    for (const secret of [
      'hunter2',
      'a-pinch-of-salt',
      digestOf(approvedContent(JSON.parse(JSON.stringify(request)))),
    ]) {
      expect(kept).not.toContain(secret);
    }
  });

  it('loses a request’s events when that is erased, for good, and no others', async () => {
    const world = await watched();
    const { server } = world;
    const request = events.deployRequest({ data: { reason: 'embarrassing' } });
    const successor = events.deployRequest({
      parentEventId: request.eventId,
      correlationId: request.correlationId,
    });
    const progress = events.followUp(request, 'task.progress', { data: { text: 'embarrassing' } });

    await heard(world, request, progress, successor);
    expect((await server.call(`v1/requests/${request.eventId}/erasure`, {})).status).toBe(200);

    const last = merged();
    await heard(world, request, last);

    expect(await idsIn(server)).toEqual([successor.eventId, last.eventId]);
    expect(await storedText(server.dataDir)).not.toContain('embarrassing');
  });

  it('keeps within its size, oldest out first, and tells a browser that missed some', async () => {
    const world = await watched({ retention: { maxBytes: 2 ** 20 } });
    await heard(world, merged());

    const first = await openPage(world.server);
    await first.isLive();
    first.connection.close();

    const large = Array.from({ length: 8 }, () =>
      merged({ data: { blob: 'a b '.repeat(75_000) } }),
    );
    await heard(world, ...large);
    await until(async () =>
      expect(await idsIn(world.server)).toEqual(large.slice(-3).map(({ eventId }) => eventId)),
    );

    const second = await openPage(world.server, { restore: first.journal });
    await second.isLive();
    expect(second.gaps).toMatchObject([{ reason: expect.stringMatching(/no longer keeps/) }]);
  });

  it('drops what is past its age, and keeps the decision', async () => {
    const world = await watched({ retention: { events: '0.02 minutes' } });
    const { eventId } = await heard(world, events.deployRequest());

    await until(async () => expect(await idsIn(world.server)).toEqual([]));
    await world.server.sees(eventId, { state: 'pending' });
  });

  it('takes its age in days or with a unit', () => {
    const ageOf = (age) => v.safeParse(retentionSchema, { events: age });

    expect([7, '7d', '168 hours'].map((age) => ageOf(age).output.events)).toEqual(
      Array(3).fill(7 * 86_400_000),
    );
    expect([0, -1, 'a week', '7 months'].map((age) => ageOf(age).success)).toEqual(
      Array(4).fill(false),
    );
  });

  it('sends a new browser the newest events and every agent, and older events on demand', async () => {
    const { server, addAgent } = await builtIn();
    const agent = await addAgent('codex');
    const [registration, oldest] = [events.registered(codex), merged()];

    await agent.post([registration, oldest]);
    for (let batch = 0; batch < 5; batch++)
      await agent.post(Array.from({ length: 1000 }, () => merged()));

    const page = await openPage(server);
    await page.isLive();

    expect([
      page.look().events.size,
      page.holds(registration),
      page.holds(oldest),
      page.gaps,
    ]).toEqual([5001, true, false, []]);

    expect(await page.connection.act({ type: 'load-older-events' })).toEqual({ ok: true });
    expect(page.holds(oldest)).toBe(true);
    expect(await page.connection.act({ type: 'load-older-events' })).toMatchObject({ ok: false });
  });
});
