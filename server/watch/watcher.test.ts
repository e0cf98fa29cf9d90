import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { events, RELEASE_OWNER, startGrayMatter, VIEWER } from '../../mock-server/index.ts';
import { keep, serveScratchPage } from '../testing/scratch.ts';
import type { TestServer, TestServerOptions } from '../testing/startServer.ts';

const WAIT = { timeout: 20_000, interval: 20 };

const sample = (name: string) => new URL(`../upgrade/samples/${name}`, import.meta.url);

async function handover(server: TestServer, credentials = {}) {
  const body = JSON.stringify(credentials);
  const response = await fetch(server.at('watch/'), { method: 'POST', body });

  return { status: response.status, ...(await response.json()) };
}

const idsFrom = async (server: TestServer, credentials = {}) =>
  (await handover(server, credentials)).entries?.map(({ input }) => input.id);

function journalOf({ dataDir }: TestServer) {
  return join(
    dataDir,
    readdirSync(dataDir).find((name) => name.startsWith('journal-')),
  );
}

async function watching(options: TestServerOptions = {}) {
  const bus = await keep(startGrayMatter());
  const server = await serveScratchPage({ graymatter: bus.url, watch: true, ...options });
  await bus.subscribed();

  /** Publishes a request, and waits until the server has it. */
  async function ask(fields = {}) {
    const request = bus.publish(events.deployRequest(fields));
    await expect.poll(() => idsFrom(server), WAIT).toContain(request.eventId);
    return request;
  }

  return { bus, server, ask };
}

describe('the watcher', () => {
  it("keeps a decision's whole thread, and nothing else from the bus or from REST", async () => {
    const { bus, server, ask } = await watching();
    const worker = events.agent('worker');

    bus.approvals.open();
    await server.restart();
    await expect.poll(async () => (await handover(server)).watchingSince, WAIT).not.toBeNull();
    await bus.subscribed();

    const before = bus.publish(events.event('task.started', worker));
    bus.publish(events.heartbeat(worker));
    bus.publish(events.event('task.started', worker));
    const request = await ask({ correlationId: before.correlationId });
    const denial = bus.publish(events.denial(request));

    const thread = [before, request, denial].map(({ eventId }) => eventId);
    await expect.poll(() => idsFrom(server), WAIT).toEqual(thread);
  });

  it('stores no secret', async () => {
    const { server, ask } = await watching();
    await ask({ data: { command: 'deploy --token ghp_0123456789abcdefghij' } });

    expect(readFileSync(journalOf(server), 'utf8')).not.toContain('ghp_0123456789');
  });

  it('loses only the torn line after a crash, and goes on writing', async () => {
    const { bus, server, ask } = await watching();
    const first = await ask();

    await server.restart(() => appendFileSync(journalOf(server), '{"at":1,"source":"gray'));
    await bus.subscribed();
    const second = await ask();
    await server.restart();

    expect(await idsFrom(server)).toEqual([first.eventId, second.eventId]);
  });

  it('opens the first version of its journal', async () => {
    const { server } = await watching();
    await server.restart(() => copyFileSync(sample('journal-v1.jsonl'), journalOf(server)));

    expect(await idsFrom(server)).toEqual(['sample-request', 'sample-denial']);
  });

  it("leaves a newer release's journal as it is, and says so", async () => {
    const { bus, server, ask } = await watching();
    const newer = '{"format":"swarmdeck-watch","version":2}\n';

    await server.restart(() => writeFileSync(journalOf(server), newer));
    await bus.subscribed();
    await ask();

    expect((await handover(server)).problem).toContain('a newer Swarmdeck wrote');
    expect(readFileSync(journalOf(server), 'utf8')).toBe(newer);
  });

  it('keeps watch in memory when its journal cannot be written', async () => {
    const { bus, server, ask } = await watching();

    await server.restart(() => mkdirSync(`${journalOf(server)}.draft`));
    await bus.subscribed();
    await ask();

    expect((await handover(server)).problem).toContain('cannot store its journal');
  });

  it('says since when it has listened without a break', async () => {
    const { bus, server } = await watching();
    const since = async () => (await handover(server)).watchingSince;

    bus.stop();
    await expect.poll(since, WAIT).toBeNull();
    expect((await handover(server)).problem).toContain('no link to the bus');

    const restartedAt = Date.now();
    bus.start();
    await expect.poll(async () => (await since()) ?? 0, WAIT).toBeGreaterThanOrEqual(restartedAt);
  });

  it('does not count the time in which its machine slept', async () => {
    const { server } = await watching();
    const wokeAt = Date.now() + 3_600_000;

    vi.useFakeTimers({ toFake: ['Date'], now: wokeAt });
    onTestFinished(() => vi.useRealTimers());

    // Null if it has yet to reconnect, which claims nothing either.
    expect((await handover(server)).watchingSince ?? wokeAt).toBe(wokeAt);
  });

  it('names the variable to set when the bus wants a sign-in', async () => {
    const bus = await keep(startGrayMatter({ requireSignIn: true }));
    const server = await serveScratchPage({ graymatter: bus.url, watch: true });

    await expect.poll(() => server.lines.join('\n'), WAIT).toContain('SWARMDECK_GRAYMATTER_TOKEN');
    expect((await handover(server)).watchingSince).toBeNull();
  });
});

describe('the journal goes to a page', () => {
  it('only if a ValkyrAI server accepts its token and lets it hear requests', async () => {
    const bus = await keep(startGrayMatter({ requireSignIn: true }));
    const env = { SWARMDECK_GRAYMATTER_TOKEN: bus.tokenFor(RELEASE_OWNER) };
    const server = await serveScratchPage({ graymatter: bus.url, watch: true, env });
    await bus.subscribed();

    const { eventId } = bus.publish(events.deployRequest());
    const token = bus.tokenFor(VIEWER);
    await expect.poll(() => idsFrom(server, { token }), WAIT).toEqual([eventId]);

    const refused = { status: 403, error: expect.any(String) };
    expect(await handover(server)).toEqual(refused);
    expect(await handover(server, { token: 'forged' })).toEqual(refused);
    expect(await handover(server, { token: `${token}\n\n\0SEND` })).toEqual(refused);

    bus.configure({ refusedTopics: ['/topic/agent-commands'] });
    expect(await handover(server, { token })).toEqual(refused);

    bus.stop();
    expect(await handover(server, { token })).toEqual({ ...refused, status: 502 });
  });

  it('only if a broker accepts its login', async () => {
    const bus = await keep(startGrayMatter({ plainBroker: true, requireSignIn: true }));
    const { username: login, password: passcode } = VIEWER;
    const env = { SWARMDECK_BROKER_LOGIN: login, SWARMDECK_BROKER_PASSCODE: passcode };
    const server = await serveScratchPage({ broker: bus.wsUrl, watch: true, env });
    await bus.subscribed();

    const { eventId } = bus.publish(events.deployRequest());
    await expect.poll(() => idsFrom(server, { login, passcode }), WAIT).toEqual([eventId]);
    expect((await handover(server, { login, passcode: 'wrong' })).status).toBe(403);
  });
});
