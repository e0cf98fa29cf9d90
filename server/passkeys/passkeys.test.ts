import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkReceipt, connect } from '../../sdk/index.ts';
import { approvalChallenge } from '../../src/protocol/assertion.ts';
import { readReceipt } from '../../src/protocol/receipt.ts';
import { RECEIPT_TYPE } from '../../src/protocol/receiptClaims.ts';
import { teamServer } from '../people/testing/teamServer.ts';
import { openTestDatabase, secretOf } from '../testing/database.ts';
import { keep } from '../testing/scratch.ts';
import { approversFile } from './approversFile.ts';
import { newAuthenticator } from './testing/authenticator.ts';

const origin = { origin: 'http://localhost' };

async function withPasskeys() {
  const server = await teamServer({
    publicUrl: origin.origin,
    guardrails: { environments: { production: { approvals: 2, passkey: true } } },
  });

  async function enrol(name: string) {
    const browser = await server.join(name, 'admin');
    const key = newAuthenticator();
    const { challenge } = (await browser.call('POST', 'v1/me/passkey-options', {}, origin)).body;

    expect(
      (await browser.call('POST', 'v1/me/passkeys', key.create(challenge), origin)).status,
    ).toBe(201);

    async function confirmation(signer = key) {
      const { challenge } = (await browser.call('POST', 'v1/me/passkey-challenge')).body;
      return { ...origin, 'swarmdeck-passkey': JSON.stringify(signer.sign(challenge)) };
    }

    return { ...browser, key, confirmation };
  }

  const [ada, bo] = [await enrol('ada'), await enrol('bo')];
  const agent = await server.addAgent('shipper');

  async function ask(id: string) {
    const request = {
      id,
      title: 'Ship',
      environment: 'production',
      salt: `salt-of-${id}-0123456789`,
    };
    await agent.call('POST', 'v1/requests', request);

    const { digest } = (await ada.call('GET', `v1/requests/${id}`)).body.record.copy;
    return { request, digest, challenge: approvalChallenge({ id, digest }) };
  }

  const approve = (person: typeof ada, id: string, assertion?: object) =>
    person.vote(id, { target: 'production', assertion });

  async function approvers() {
    const wanted = { environment: 'production', names: [], given: undefined };
    return (await approversFile(await keep(openTestDatabase(server.dataDir)), wanted)).file;
  }

  return { server, ada, bo, agent, ask, approve, approvers };
}

describe('signing in with a passkey', () => {
  it('works once for each challenge, and not after the device that made it is removed', async () => {
    const { server, ada, bo } = await withPasskeys();
    const browser = server.newBrowser();
    const challenge = async () =>
      (await browser.call('POST', 'v1/sign-in/challenge')).body.challenge;
    const signIn = async (assertion: object) =>
      (await browser.call('POST', 'v1/sign-in', assertion, origin)).status;

    expect(await signIn(ada.key.sign('bm90LW91cnM'))).toBe(403);
    expect(await signIn(ada.key.sign(await challenge(), { origin: 'http://localhost:1' }))).toBe(
      403,
    );
    expect(await signIn({ ...bo.key.sign(await challenge()), id: ada.key.id })).toBe(403);
    expect(await browser.whoami()).toBeUndefined();

    const assertion = ada.key.sign(await challenge());
    expect([await signIn(assertion), await signIn(assertion)]).toEqual([200, 403]);
    expect((await browser.whoami()).name).toBe('ada');

    await bo.call(
      'DELETE',
      `v1/people/ada/devices/${(await ada.call('GET', 'v1/me')).body.deviceId}`,
      undefined,
      await bo.confirmation(),
    );
    expect(await signIn(ada.key.sign(await challenge()))).toBe(403);
  });

  it('names the address to use where the origin rules passkeys out', async () => {
    const { server, ada } = await withPasskeys();
    const headers = { origin: `http://127.0.0.1:${server.port}` };

    expect((await ada.call('POST', 'v1/me/passkey-options', {}, headers)).body.error).toContain(
      `http://localhost:${server.port}`,
    );
  });
});

describe('once a person has a passkey', () => {
  it('their cookie alone changes no passkey, makes no link and adds no admin', async () => {
    const { ada, bo } = await withPasskeys();
    const deviceOf = async (person) => (await person.call('GET', 'v1/me')).body.deviceId;

    for (const [method, route, body] of [
      ['POST', 'v1/me/passkey-options'],
      ['POST', 'v1/me/links'],
      ['DELETE', `v1/people/ada/passkeys/${ada.key.id}`],
      ['DELETE', `v1/people/ada/devices/${await deviceOf(ada)}`],
      ['POST', 'v1/people/ada/links'],
      ['POST', 'v1/people', { name: 'second self', role: 'admin' }],
      ['DELETE', `v1/people/bo/passkeys/${bo.key.id}`],
      ['DELETE', `v1/people/bo/devices/${await deviceOf(bo)}`],
      ['DELETE', 'v1/people/bo'],
    ]) {
      expect((await ada.call(method, route, body, origin)).status, route).toBe(428);
    }

    const { challenge } = (await ada.call('POST', 'v1/me/passkey-challenge')).body;
    const made = newAuthenticator().create(challenge);

    expect((await ada.call('POST', 'v1/me/passkeys', made, origin)).status).toBe(403);
  });

  it('a signature of their own confirms one change', async () => {
    const { ada, bo } = await withPasskeys();
    const options = async (headers) =>
      (await ada.call('POST', 'v1/me/passkey-options', {}, headers)).status;

    const own = await ada.confirmation();

    expect([await options(own), await options(own)]).toEqual([200, 403]);
    expect(await options(await ada.confirmation(bo.key))).toBe(403);
    expect(await options(await bo.confirmation(ada.key))).toBe(403);
  });

  it('a new link lets them replace a lost one, for ten minutes', async () => {
    const { server, ada, bo } = await withPasskeys();

    async function newDevice() {
      const browser = server.newBrowser();
      const headers = await bo.confirmation();

      await browser.accept((await bo.call('POST', 'v1/people/ada/links', {}, headers)).body.link);
      return (method, route, body = {}) => browser.call(method, route, body, origin);
    }

    const [laptop, late] = [await newDevice(), await newDevice()];
    const { challenge } = (await laptop('POST', 'v1/me/passkey-options')).body;

    expect((await laptop('POST', 'v1/me/links')).status).toBe(428);
    expect((await laptop('DELETE', `v1/people/ada/passkeys/${ada.key.id}`)).status).toBe(200);
    expect(
      (await laptop('POST', 'v1/me/passkeys', newAuthenticator().create(challenge))).status,
    ).toBe(201);
    expect((await laptop('POST', 'v1/me/passkey-options')).status).toBe(428);

    vi.setSystemTime(Date.now() + 10 * 60_000);
    onTestFinished(() => void vi.useRealTimers());

    expect((await late('POST', 'v1/me/passkey-options')).status).toBe(428);
  });
});

describe('approving with a passkey', () => {
  it('takes only the voter’s own verified signature of this very request', async () => {
    const { ada, bo, ask, approve } = await withPasskeys();
    const [one, other] = [await ask('one'), await ask('other')];

    for (const assertion of [
      undefined,
      bo.key.sign(one.challenge),
      ada.key.sign(other.challenge),
      ada.key.sign(approvalChallenge({ id: 'one', digest: other.digest })),
      ada.key.sign(one.challenge, { isVerified: false }),
      ada.key.sign(one.challenge, { origin: 'https://elsewhere.example' }),
    ]) {
      expect((await approve(ada, 'one', assertion)).status).toBe(403);
    }

    expect((await approve(ada, 'one', ada.key.sign(one.challenge))).status).toBe(200);
    expect((await bo.vote('other', { choice: 'deny' })).body.state).toBe('denied');

    await ada.call(
      'DELETE',
      `v1/people/ada/passkeys/${ada.key.id}`,
      undefined,
      await ada.confirmation(),
    );
    const { state, record } = (await approve(bo, 'one', bo.key.sign(one.challenge))).body;

    expect([state, record.remarks]).toEqual([
      'pending',
      [expect.stringMatching(/passkey was removed/)],
    ]);
  });

  it('gives a receipt that the server’s key alone cannot make', async () => {
    const { server, ada, bo, ask, approve, approvers } = await withPasskeys();
    const [real, forged] = [await ask('real'), await ask('forged')];
    const secret = await secretOf(server.dataDir);
    const trust = { publicKeys: [secret.publicKey], approvers: await approvers() };

    await approve(ada, 'real', ada.key.sign(real.challenge));
    const { receipt } = (await approve(bo, 'real', bo.key.sign(real.challenge))).body;
    const claims = await readReceipt(receipt, trust.publicKeys);

    expect((await checkReceipt(receipt, { ...trust, request: real.request })).approvers).toEqual([
      'ada',
      'bo',
    ]);

    const adas = ada.key.sign(forged.challenge);
    const impostor = { ...newAuthenticator().sign(forged.challenge), id: bo.key.id };

    for (const assertions of [undefined, claims?.assertions, [adas, adas], [adas, impostor]]) {
      const token = await secret.sign(RECEIPT_TYPE, {
        ...claims,
        sub: 'forged',
        digest: forged.digest,
        assertions,
      });
      const { request } = forged;

      expect((await checkReceipt(token, { publicKeys: trust.publicKeys, request })).state).toBe(
        'approved',
      );
      await expect(checkReceipt(token, { ...trust, request })).rejects.toThrow(/needs 2/);
    }
  });

  it('does not let the server choose the salt that is signed', async () => {
    const { server, agent, approvers } = await withPasskeys();
    const request = { id: 'again', title: 'Ship', environment: 'production' };
    const shipper = await keep(connect({ url: server.localUrl, token: agent.token }));

    await new Promise((onOpen) => void shipper.ask(request, { onOpen }));
    await expect(shipper.ask(request, { approvers: await approvers() })).rejects.toThrow(
      /used before/,
    );
  });
});
