import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runOpen } from '../../cli/open.ts';
import { runPeople } from '../../cli/people.ts';
import { ServerSecret } from '../secret.ts';
import { adminFlags, deleteAccessKeys, openTestDatabase, storedText } from '../testing/database.ts';
import { keep } from '../testing/scratch.ts';
import { PeopleChanges } from './changes.ts';
import { INVITATION_MS } from './invitations.ts';
import { addPerson, namedPeople } from './people.ts';
import { FAILURE_LIMIT } from './signIn.ts';
import { teamServer } from './testing/teamServer.ts';

async function printed(run: typeof runOpen, dataDir: string, ...args: string[]) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});

  try {
    await run([...args, ...(await adminFlags(dataDir)), '--json']);
    return JSON.parse(log.mock.calls[0]?.[0]);
  } finally {
    log.mockRestore();
  }
}

describe('an invitation', () => {
  it('signs in one browser, once, and is stored only as a hash', async () => {
    const server = await teamServer();
    const { link } = await printed(runPeople, server.dataDir, 'add', 'Ada', '--role', 'approver');
    const secret = new URL(link).hash.slice(1);
    const browsers = [server.newBrowser(), server.newBrowser()];

    expect(link).toBe(`${server.localUrl}join#${secret}`);
    expect((await server.newBrowser().call('POST', 'v1/invitation', { secret })).body).toEqual({
      name: 'Ada',
      role: 'approver',
    });

    const replies = await Promise.all(browsers.map((browser) => browser.accept(link)));
    const people = await Promise.all(browsers.map((browser) => browser.whoami()));

    expect(people.filter(Boolean)).toEqual([{ name: 'Ada', role: 'approver' }]);
    expect(replies.find(({ status }) => status === 410)?.body.error).toMatch(/already been used/);

    const cookie = browsers.map((browser) => browser.cookie().split('=')[1]).find(Boolean);
    const stored = await storedText(server.dataDir);

    expect(stored).toContain('Ada');
    for (const value of [secret, cookie]) expect(stored).not.toContain(value);
  });

  it('says that it has expired, or is wrong', async () => {
    const server = await teamServer();
    const link = await server.invite('ada', 'viewer');

    expect((await server.newBrowser().accept(link.slice(0, -1))).body.error).toMatch(/not valid/);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + INVITATION_MS });
    onTestFinished(() => void vi.useRealTimers());

    expect((await server.newBrowser().accept(link)).body.error).toMatch(/has expired/);
  });

  it('limits wrong attempts, without locking out a right one', async () => {
    const server = await teamServer();
    const link = await server.invite('ada', 'viewer');
    const statuses = [];

    for (let attempt = 0; attempt <= FAILURE_LIMIT.max; attempt++) {
      statuses.push((await server.newBrowser().accept(`${link}0`)).status);
    }

    expect(statuses).toEqual([...Array(FAILURE_LIMIT.max).fill(404), 429]);
    expect((await server.newBrowser().accept(link)).status).toBe(200);
  });
});

describe('a name', () => {
  it('is refused if it could pass for another', async () => {
    const server = await teamServer();
    const add = async (name: string) => [
      name,
      (await server.asOwner('POST', 'v1/people', { name, role: 'viewer' })).status,
    ];

    const expected = {
      201: ['Alice', 'José', 'Tom Lee', 'Alicia', 'Иван', '李明', "o'neil@example.com"],
      409: ['alice', 'ALICE', 'AIice', 'Аlice', 'Ａlice', 'Jose\u0301', 'Torn  Lee ', '0wner'],
      400: ['', 'Ali\u200bce', 'Alice\u3164', '\u202eecilA', '<b>', 'a'.repeat(65)],
    };

    for (const status of [201, 409, 400] as const) {
      for (const name of expected[status]) expect(await add(name)).toEqual([name, status]);
    }
  });
});

describe('a change to people', () => {
  it('cuts the streams and long polls of those it concerns, and of nobody else', async () => {
    const server = await teamServer();
    const agent = await server.addAgent('shipper');
    const { id } = (await agent.call('POST', 'v1/requests', { title: 'Ship' })).body;

    const [removed, lowered, lost, kept] = [
      await server.join('removed', 'approver'),
      await server.join('lowered', 'admin'),
      await server.join('lost', 'approver'),
      server.newBrowser(),
    ];
    await kept.accept((await lost.call('POST', 'v1/me/links')).body.link);

    const watcher = server.newBrowser();
    await watcher.call('GET', new URL(server.readOnlyUrl ?? '').search);

    const ended: string[] = [];
    for (const [name, browser] of Object.entries({ removed, lowered, lost, watcher, kept })) {
      browser.call('GET', `v1/requests/${id}?wait=50`).catch(() => ended.push(`${name} poll`));

      const stream = await fetch(`${server.localUrl}v1/request-updates?source=graymatter`, {
        headers: { cookie: browser.cookie() },
      });
      stream.text().catch(() => ended.push(`${name} stream`));
    }

    const { deviceId } = (await lost.call('GET', 'v1/me')).body;
    await kept.call('DELETE', `v1/people/lost/devices/${deviceId}`);
    await server.asOwner('PUT', 'v1/access-keys/read-only', { on: false });
    await printed(runPeople, server.dataDir, 'remove', 'REMOVED');
    await printed(runPeople, server.dataDir, 'role', 'lowered', 'viewer');

    await expect
      .poll(() => ended.toSorted(), { timeout: 10_000 })
      .toEqual(
        ['lost', 'lowered', 'removed', 'watcher'].flatMap((name) => [
          `${name} poll`,
          `${name} stream`,
        ]),
      );

    expect(await Promise.all([removed, lowered, lost, watcher].map((b) => b.whoami()))).toEqual([
      undefined,
      { name: 'lowered', role: 'viewer' },
      undefined,
      undefined,
    ]);
  });

  it('does not let an old device in as a new person of the same name', async () => {
    const server = await teamServer();
    const old = await server.join('ada', 'viewer');

    await server.asOwner('DELETE', 'v1/people/ada');
    await server.invite('ada', 'admin');

    expect(await old.whoami()).toBeUndefined();
  });

  it('never leaves the console without an admin who can get in', async () => {
    const server = await teamServer();
    const link = await server.invite('ada', 'admin');
    const switchOff = () => server.asOwner('PUT', 'v1/access-keys/full', { on: false });

    expect((await server.asOwner('DELETE', 'v1/people/owner')).status).toBe(409);
    expect((await switchOff()).status).toBe(409);

    const ada = server.newBrowser();
    await ada.accept(link);
    expect((await switchOff()).status).toBe(200);
    expect((await server.asOwner('GET', 'config.json')).status).toBe(401);

    await ada.call('POST', 'v1/people', { name: 'absent', role: 'admin' });

    expect((await ada.call('DELETE', 'v1/people/ada')).body.error).toMatch(/last admin/);
    expect((await ada.call('PUT', 'v1/people/ada/role', { role: 'viewer' })).status).toBe(409);
    expect(await ada.whoami()).toEqual({ name: 'ada', role: 'admin' });

    const rescuer = server.newBrowser();
    await rescuer.accept((await printed(runOpen, server.dataDir)).link);
    expect(await rescuer.whoami()).toEqual({ name: 'owner', role: 'admin' });
  });

  it('is undone if the audit trail cannot take it', async () => {
    const changes = new PeopleChanges(await keep(openTestDatabase()), new ServerSecret());
    await changes.database.sql.schema.dropTable('audit').execute();

    await expect(
      changes.edit('ada', (edit) => addPerson(edit, { name: 'bo', role: 'viewer' })),
    ).rejects.toThrow('audit');
    expect(await namedPeople(changes.database.sql)).toEqual([]);
  });
});

describe('the access keys', () => {
  it('never demote a browser', async () => {
    const server = await teamServer();
    const watchOnly = new URL(server.readOnlyUrl ?? '').search;
    const [ada, owner] = [await server.join('ada', 'approver'), server.newBrowser()];

    await owner.call('GET', new URL((await printed(runOpen, server.dataDir)).link).search);
    for (const browser of [ada, owner])
      expect((await browser.call('GET', watchOnly)).status).toBe(302);

    expect([(await ada.whoami()).name, (await owner.whoami()).name]).toEqual(['ada', 'owner']);
  });

  it('give way to an invitation that the browser accepts', async () => {
    const server = await teamServer();
    const browser = server.newBrowser();

    await browser.call('GET', `?key=${server.key}`);
    await browser.accept(await server.invite('ada', 'viewer'));

    expect(await browser.whoami()).toEqual({ name: 'ada', role: 'viewer' });
  });

  it("take the owner's devices with them when they are replaced", async () => {
    const server = await teamServer();
    const [ada, phone] = [await server.join('ada', 'viewer'), server.newBrowser()];

    await phone.accept((await server.asOwner('POST', 'v1/me/links')).body.link);
    await server.restart();
    expect((await phone.whoami()).name).toBe('owner');

    await server.restart(() => deleteAccessKeys(server.dataDir));
    expect([await phone.whoami(), (await ada.whoami()).name]).toEqual([undefined, 'ada']);
  });
});
