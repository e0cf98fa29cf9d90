import { createHmac } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { startDaemon } from '../../mock-server/index.ts';
import { newRecord, withAlarm } from '../../src/decisions/lifecycle.ts';
import { BLANK_REQUEST } from '../../src/model/decisionRow.ts';
import { startRecorder } from '../testing/recorder.ts';
import { startConsole, until } from '../testing/requests.ts';
import { keep } from '../testing/scratch.ts';
import { chatText } from './chatText.ts';
import { eventsIn } from './events.ts';

async function setUp(settings = {}, respond = undefined) {
  const [daemon, hook] = await Promise.all([keep(startDaemon()), startRecorder(respond)]);
  const deck = await startConsole({ swarmd: daemon.url, notifyUrl: hook.url, ...settings });

  await daemon.streaming();
  return { daemon, hook, deck, told: () => hook.requests.map(({ body }) => JSON.parse(body)) };
}

const titled = (title) =>
  newRecord({
    ...{ id: 'r', origin: 'bus', thread: 't', kind: 'deploy', arrivedAt: 0 },
    card: { ...BLANK_REQUEST, title, asker: { name: 'a' } },
    asker: { key: 'a' },
  });

describe('the webhook', () => {
  it('gets a signed title and link, with no key and no command', async () => {
    const key = Buffer.from('a key of twenty-four bytes');
    const env = { SWARMDECK_WEBHOOK_SECRET: `whsec_${key.toString('base64')}` };
    const { daemon, hook, deck, told } = await setUp({ env });

    const { id } = daemon.askRunPermission({ command: 'git push --force' });
    await until(() => expect(told()).toHaveLength(1));

    const link = `${deck.localUrl}decisions/${id}`;
    const text = expect.stringMatching(/^Waiting for you: Bash in /);
    expect(told()).toEqual([
      { title: expect.stringMatching(/^Bash/), link, event: 'opened', text },
    ]);

    const [{ headers, body }] = hook.requests;
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;

    expect(body).not.toContain('--force');
    expect(headers['webhook-signature']).toBe(
      `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
    );
  });

  it('gets a message that failed before a restart, under the same id', async () => {
    let status = 503;
    const taken = [];
    const { daemon, hook, deck } = await setUp({}, (response, request) => {
      if (status === 200) taken.push(request);
      response.writeHead(status).end();
    });

    daemon.askRunPermission();
    await until(() => expect(hook.requests).not.toEqual([]));
    await deck.restart(() => (status = 200));

    await until(() => expect(taken).toHaveLength(1));
    expect(taken[0].headers['webhook-id']).toBe(hook.requests[0].headers['webhook-id']);
  });

  it('hears once of each request, whichever of three servers stores it', async () => {
    const { daemon, hook, deck, told } = await setUp();
    const shared = { swarmd: daemon.url, dataDir: deck.dataDir };

    await startConsole({ ...shared, notifyUrl: hook.url });
    await startConsole(shared);

    const ids = Array.from({ length: 10 }, () => daemon.askRunPermission().id);
    await until(() => expect(told().length).toBeGreaterThanOrEqual(10));

    expect(
      told()
        .map(({ link }) => link.split('/').at(-1))
        .sort(),
    ).toEqual(ids.sort());
  });

  it('is reminded once before the end, and told how it ended, if it asks to be', async () => {
    const { daemon, told } = await setUp({ notifyEvents: ['reminder', 'settled'] });

    daemon.askInteractive({ waitMs: 4000, assumeWatched: true });

    await until(() => expect(told().map(({ event }) => event)).toEqual(['reminder', 'settled']));
  });

  it('is told of an alarm once', () => {
    const quiet = titled('Deploy');
    const sounding = withAlarm(quiet, { cause: 'unapproved', text: 'It ran', at: 1 });

    expect(eventsIn(sounding, quiet)).toEqual(['alarm']);
    expect(eventsIn({ ...sounding, remarks: ['More'] }, sounding)).toEqual([]);
  });

  it("cannot be made to mention or link by an agent's words", () => {
    const title = '<!channel> @all ~town [x](https://evil.example) www.evil.example\n# Hi & 4.14';
    const [words, link] = chatText('opened', titled(title), 'https://deck.example/a').split('\n');

    expect(words).not.toMatch(/[<>]|@\w|~\w|\]\(|:\/\/|\.[a-z]/);
    expect(words).toContain('&amp; 4.14');
    expect(link).toBe('https://deck.example/a');
  });
});
