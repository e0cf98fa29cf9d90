import { describe, expect, it } from 'vitest';
import { events, startGrayMatter, VIEWER } from '../index.ts';
import { kept, restClient } from '../testing/clients.ts';

const APPROVALS = '/v1/vaiworkflow/approvals';

async function signedIn(options = {}) {
  const bus = await kept(startGrayMatter(options));
  return { bus, call: restClient(bus.url, bus.tokenFor()) };
}

describe('the server’s REST', () => {
  it('lets a viewer sign in and read, but not write', async () => {
    const { bus } = await signedIn({ requireSignIn: true });
    const anonymous = restClient(bus.url);
    const call = restClient(bus.url, (await anonymous('POST /v1/auth/login', VIEWER)).body.token);

    expect((await anonymous('POST /v1/auth/login', { ...VIEWER, password: 'x' })).status).toBe(401);
    expect((await anonymous('GET /v1/Agent')).status).toBe(401);
    expect((await call('GET /v1/Agent')).status).toBe(200);
    expect((await call('POST /v1/Agent', { name: 'x' })).status).toBe(403);
  });

  it('caps a page of records, whatever size is asked for', async () => {
    const { bus, call } = await signedIn({ pageCap: 2 });
    for (const name of ['a', 'b', 'c']) bus.directory.add({ name });

    expect((await call('GET /v1/Agent?page=1&size=100')).body).toMatchObject([{ name: 'c' }]);
  });

  it('follows a command to its end, and forgets its target in a restart', async () => {
    const { bus, call } = await signedIn();
    const request = { targetInstanceId: 'host', message: { payload: { action: 'pr.review' } } };
    bus.register('host');

    const { commandId } = (await call('POST /v1/swarm-ops/command', request)).body;
    bus.relayReply(events.reply('host', commandId, 'completed'));
    const { status } = (await call(`GET /v1/swarm-ops/commands/${commandId}/status`)).body;
    expect(status).toBe('succeeded');

    bus.restart();
    expect(await call('POST /v1/swarm-ops/command', request)).toMatchObject({
      status: 200,
      body: { status: 'rejected' },
    });
  });

  it('approves only the text that was shown, once, and then sends the command itself', async () => {
    const { bus, call } = await signedIn();
    bus.register('codex-build-host');
    const approval = bus.approvals.open();
    const approve = async (actionDigest) =>
      (await call(`POST ${APPROVALS}/${approval.id}/approve`, { actionDigest })).status;

    const shown = approval.actionDigest;
    bus.approvals.amend(approval.id, { instruction: 'Deploy release 15' });
    expect(await approve(shown)).toBe(409);
    expect(await approve(approval.actionDigest)).toBe(200);
    expect(await approve(approval.actionDigest)).toBe(409);

    expect(bus.commands.all()).toMatchObject([
      { message: { approvalRef: expect.stringMatching(/^gm_approval_[0-9a-f]{64}$/) } },
    ]);
  });

  it('opens an approval by id where it can neither list nor reject', async () => {
    const { bus, call } = await signedIn({ approvalListing: false });
    const { id, actionDigest } = bus.approvals.open();

    expect((await call(`GET ${APPROVALS}`)).status).toBe(404);
    expect((await call(`POST ${APPROVALS}/${id}/reject`, { actionDigest })).status).toBe(404);
    expect((await call(`GET ${APPROVALS}/${id}`)).body.approval.status).toBe('REQUESTED');
  });
});
