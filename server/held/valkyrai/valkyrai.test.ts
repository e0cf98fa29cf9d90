import { describe, expect, it } from 'vitest';
import { RELEASE_OWNER, startGrayMatter, VIEWER } from '../../../mock-server/index.ts';
import { BUS_AUTHORIZATION } from '../../../src/decisions/api.ts';
import { startConsole } from '../../testing/requests.ts';
import { keep } from '../../testing/scratch.ts';

async function setUp(fields = {}, settings = {}) {
  const bus = await keep(startGrayMatter());
  const signedIn = (account) => ({ [BUS_AUTHORIZATION]: `Bearer ${bus.tokenFor(account)}` });
  const approval = bus.approvals.open(fields);
  const deck = await startConsole(
    { graymatter: bus.url, watch: true, ...settings },
    signedIn(RELEASE_OWNER),
  );

  return { bus, deck, approval, signedIn };
}

const approving = ({ card }) => ({ choice: 'approve', target: card.productionTarget });

describe("the server's record of a ValkyrAI approval", () => {
  it('takes one of two votes, under that sign-in, and keeps it across a restart', async () => {
    const { bus, deck, approval } = await setUp();
    const record = await deck.sees(approval.id, { origin: 'valkyrai', thread: approval.id });
    const ballot = { ...approving(record), reason: 'Checked' };

    const replies = await Promise.all([deck.vote(record, ballot), deck.vote(record, ballot)]);
    await deck.restart();

    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(bus.approvals.resolutions.all()).toMatchObject([
      { by: RELEASE_OWNER.id, comment: 'Checked' },
    ]);
    expect(await deck.records()).toMatchObject([
      {
        state: 'approved',
        ruling: {
          by: 'release-owner',
          basis: 'verified',
          reason: 'Checked',
          receipt: expect.any(String),
        },
      },
    ]);
  });

  it("applies the policy on ValkyrAI's own routes too, with no listening", async () => {
    const settings = { watch: false, guardrails: { releaseOwners: ['release-owner'] } };
    const { bus, deck, approval } = await setUp({}, settings);
    const route = `proxy/graymatter/v1/vaiworkflow/approvals/${approval.id}/approve`;
    const as = (account, { actionDigest } = approval) =>
      deck.call(route, { actionDigest }, { authorization: `Bearer ${bus.tokenFor(account)}` });

    expect(await as(VIEWER)).toMatchObject({
      status: 403,
      body: { error: expect.stringMatching(/release owner/) },
    });
    expect((await as(RELEASE_OWNER, { actionDigest: 'another' })).status).toBe(409);
    expect(bus.approvals.resolutions.all()).toEqual([]);

    expect(await as(RELEASE_OWNER)).toMatchObject({ status: 200, body: { status: 'APPROVED' } });
  });

  it('is sent only with the last of the approvals that the policy takes', async () => {
    const approvers = [VIEWER.username, RELEASE_OWNER.username];
    const guardrails = { environments: { production: { approvals: 2, approvers } } };
    const { bus, deck, approval, signedIn } = await setUp({}, { guardrails });
    const record = await deck.sees(approval.id);

    const ballot = { ...approving(record), revision: record.revision };
    const first = await deck.call(`v1/requests/${record.id}/votes`, ballot, signedIn(VIEWER));

    expect(first.body).toMatchObject({ state: 'pending', record: { delivery: null } });
    expect(bus.approvals.resolutions.all()).toEqual([]);

    await deck.vote(record, approving(record));
    await deck.sees(approval.id, { state: 'approved', ruling: { approvers } });
    expect(bus.approvals.resolutions.all()).toHaveLength(1);
  });

  it('is not approved by the person who asked, while someone else could', async () => {
    const guardrails = { releaseOwners: [VIEWER.username, RELEASE_OWNER.username] };
    const { bus, deck, approval, signedIn } = await setUp({}, { guardrails });

    approval.requestedById = VIEWER.id;

    const record = await deck.sees(approval.id);
    const ballot = { ...approving(record), revision: record.revision };
    const login = { username: VIEWER.username, password: VIEWER.password };
    const { token } = (await deck.call('proxy/graymatter/v1/auth/login', login)).body;
    const vote = (headers) => deck.call(`v1/requests/${record.id}/votes`, ballot, headers);

    expect(await vote({ [BUS_AUTHORIZATION]: `Bearer ${token}` })).toMatchObject({
      status: 403,
      body: { error: expect.stringMatching(/You asked for this/) },
    });

    expect((await vote(signedIn(RELEASE_OWNER))).status).toBe(200);
    expect(bus.approvals.resolutions.all()).toMatchObject([{ by: RELEASE_OWNER.id }]);
  });

  it("takes ValkyrAI's word when someone else answered while ours was on its way", async () => {
    const { bus, deck, approval } = await setUp();
    const record = await deck.sees(approval.id);

    const release = bus.holdRoute('POST /v1/vaiworkflow/approvals/:id/approve');
    const voting = deck.vote(record, approving(record));

    await deck.sees(approval.id, { state: 'pending', delivery: { state: 'sending' } });
    bus.approvals.resolve(
      { id: approval.id, status: 'REJECTED', by: 'another' },
      approval.actionDigest,
    );
    release();

    expect((await voting).body.record).toMatchObject({
      state: 'denied',
      ruling: { by: 'another', basis: 'backend' },
      delivery: { state: 'superseded' },
    });
  });

  it('is a new request when only a secret in it changes, and holds no digest of that', async () => {
    const { bus, deck, approval } = await setUp({
      instruction: 'DB_PASSWORD=hunter2hunter2 deploy',
    });
    const record = await deck.sees(approval.id, { hasOriginal: true });

    expect(JSON.stringify(record)).not.toMatch(new RegExp(`hunter2|${approval.actionDigest}`));
    bus.approvals.amend(approval.id, { instruction: 'DB_PASSWORD=hunter3hunter3 deploy' });

    expect((await deck.vote(record, approving(record))).status).toBe(409);
    expect((await deck.records()).map(({ state }) => state).sort()).toEqual([
      'pending',
      'withdrawn',
    ]);
  });

  it('keeps a barred agent barred when the registry can no longer be read', async () => {
    const bus = await keep(startGrayMatter());

    bus.register('box-7', { metadata: { agentId: 'valklaw' } });
    const { id } = bus.approvals.open({ targetInstanceId: 'box-7' });

    const deck = await startConsole(
      { graymatter: bus.url, watch: true, guardrails: { neverProduction: ['valklaw'] } },
      { [BUS_AUTHORIZATION]: `Bearer ${bus.tokenFor()}` },
    );
    const record = await deck.sees(id, { choices: ['deny'] });

    bus.failRoute(/GET \/v1\/swarm/);
    expect((await deck.vote(record, approving(record))).status).toBe(403);
  });

  it('is shown to nobody to whom ValkyrAI does not show it', async () => {
    const { bus, deck, approval } = await setUp();
    await deck.sees(approval.id);

    for (const status of [401, 403, 500]) {
      const undo = bus.failRoute('GET /v1/vaiworkflow/approvals/:id', { status });

      expect((await deck.call('v1/requests')).body).toMatchObject({
        items: [],
        withheld: expect.stringContaining('ValkyrAI'),
      });
      expect((await deck.call(`v1/requests/${approval.id}`)).status).toBe(403);
      undo();
    }
  });
});
