import { describe, expect, it } from 'vitest';
import { events, RELEASE_OWNER, VIEWER } from '../../../../mock-server/index.ts';
import { CONFIRM_WITHIN_MS } from '../../../model/decision.ts';
import { connected, standIn, until } from '../testing/connecting.ts';

const DENY = { choice: 'deny', text: 'Not today' };
const delivery = (state) => ({ delivery: { state } });

/** A console with one request on its screen, on a clock that the test can put forward. */
async function asked(fields = {}, { settings, ...options } = {}) {
  const server = await standIn(settings);
  const clock = { ahead: 0 };
  const deck = await connected(server, { now: () => Date.now() + clock.ahead, ...options });
  const request = server.publish(events.deployRequest(fields));
  const id = request.correlationId;

  await deck.shows(id, { open: true });

  const resend = () => deck.act({ type: 'resend-answer', decisionKey: deck.decision(id).key });
  const sent = async () => (await server.sent.waitFor()).message;

  const replyTo = (answer, type, more) =>
    server.publish(events.followUp(answer, type, { source: request.target, ...more }));

  return { server, deck, request, id, clock, resend, sent, replyTo };
}

describe('an answer on the bus', () => {
  it('carries the person, the request and the proof, and is followed to its end', async () => {
    const { server, deck, request, id, sent, replyTo } = await asked({ environment: 'production' });
    const proof = {
      verdict: 'verified',
      matchesClaim: true,
      graphId: 'g',
      graphSha256: 'ab',
      fitForProduction: true,
    };

    const outcome = deck.answer(id, { text: 'Green', proof });
    expect(deck.decision(id)).toMatchObject({ state: 'pending', ...delivery('sending') });
    expect(await outcome).toEqual({ ok: true, id });

    const answer = await sent();

    expect(server.sent.all()[0].destination).toBe('/app/chat');
    expect(answer).toMatchObject({
      type: 'swarm.deploy.approved',
      correlationId: id,
      parentEventId: request.eventId,
      source: events.person(RELEASE_OWNER),
      target: request.target,
      workspace: request.workspace,
      capability: request.capability,
      requiresAck: true,
      security: {
        authContext: 'jwt',
        rbac: RELEASE_OWNER.roles,
        deploymentTarget: 'production',
        productionAllowed: true,
      },
      payload: { action: 'approve', data: { reason: 'Green', proofCheck: proof } },
    });

    await deck.shows(id, {
      state: 'approved',
      ruling: { basis: 'unverified', proof },
      ...delivery('sent'),
    });

    replyTo(answer, 'command.ack');
    await deck.shows(id, delivery('accepted'));

    replyTo(answer, 'deploy.production-completed');
    await deck.shows(id, { alarm: null, ...delivery('completed') });
  });

  it('from someone not signed in bears their typed name, no roles and no permission for production', async () => {
    const { deck, id, sent } = await asked({}, { account: null });
    await deck.answer(id, { name: ' on-call ' });

    expect(await sent()).toMatchObject({
      source: { agentId: 'on-call' },
      security: { authContext: 'none', rbac: [], productionAllowed: false },
    });
  });

  it('goes bare to the command topic on a plain broker', async () => {
    const options = {
      settings: { plainBroker: true },
      config: { graymatter: { profile: 'broker' } },
    };
    const { server, deck, id } = await asked({}, options);

    await deck.answer(id, DENY);
    await deck.shows(id, { state: 'denied', ruling: { reason: 'Not today' }, ...delivery('sent') });

    const [{ destination, body }] = server.sent.all();
    expect([destination, JSON.parse(body).type]).toEqual([
      '/topic/agent-commands',
      'swarm.deploy.denied',
    ]);
  });

  it('is sent once, however often it is clicked', async () => {
    const { server, deck, id } = await asked();
    const outcomes = await Promise.all([deck.answer(id), deck.answer(id), deck.answer(id, DENY)]);

    await deck.shows(id, { state: 'approved' });

    expect(outcomes.map(({ ok }) => ok)).toEqual([true, false, false]);
    expect(server.sent.all()).toHaveLength(1);
  });

  it('is not sent, then or later, while the link is down', async () => {
    const { server, deck, id } = await asked();

    deck.connection.wake();
    expect((await deck.answer(id)).reason).toMatch(/Nothing was sent/);

    await deck.current();
    expect(server.sent.all()).toEqual([]);
    expect(deck.decision(id).delivery).toBeNull();
  });

  it('is unconfirmed after silence, and is then sent again as the same event', async () => {
    const { server, deck, id, clock, resend, sent } = await asked(
      {},
      { settings: { echo: false } },
    );

    await deck.answer(id);
    const first = await sent();
    expect((await resend()).ok).toBe(false);

    clock.ahead = CONFIRM_WITHIN_MS + 1;
    expect(deck.decision(id)).toMatchObject({ state: 'pending', ...delivery('unconfirmed') });

    server.configure({ echo: true });
    await resend();
    await deck.shows(id, { state: 'approved', ...delivery('sent') });

    expect(server.sent.all().map(({ message }) => message)).toEqual([first, first]);
  });

  it('is not sent again once a guardrail has come to forbid it', async () => {
    const fields = { environment: 'production', target: { instanceId: 'unknown-01' } };
    const { server, deck, id, clock, resend, sent } = await asked(fields, {
      settings: { echo: false },
    });

    await deck.answer(id);
    await sent();
    clock.ahead = CONFIRM_WITHIN_MS;

    server.publish(events.heartbeat({ agentId: 'valklaw', instanceId: 'unknown-01' }));
    await deck.shows(id, { choices: ['deny'] });

    expect((await resend()).ok).toBe(false);
  });

  it('counts once the agent acknowledges it, though the server never repeats it', async () => {
    const options = { settings: { echo: false } };
    const { deck, id, sent, replyTo } = await asked({ environment: 'production' }, options);

    await deck.answer(id);
    replyTo(await sent(), 'deploy.production-started');

    await deck.shows(id, { state: 'approved', alarm: null, ...delivery('accepted') });
  });

  it('shows the agent’s reason for refusing it', async () => {
    const { deck, id, sent, replyTo } = await asked();

    await deck.answer(id);
    replyTo(await sent(), 'command.nack', { data: { code: 'BUSY', message: 'At capacity' } });

    await deck.shows(id, { delivery: { state: 'refused', detail: 'BUSY: At capacity' } });
  });

  it('that loses a race ends on the bus’s outcome, and its sender is told', async () => {
    const server = await standIn();
    const [owner, viewer] = [await connected(server), await connected(server, { account: VIEWER })];

    await until(() => expect(server.subscribers('/topic/team-progress')).toBe(2));
    const { correlationId: id } = server.publish(events.deployRequest());
    await Promise.all([owner, viewer].map((deck) => deck.shows(id, { open: true })));
    await Promise.all([owner.answer(id), viewer.answer(id, DENY)]);
    await until(() => expect([owner, viewer].every((deck) => deck.decision(id).ruling)).toBe(true));

    const { state, ruling } = owner.decision(id);
    const loser = state === 'approved' ? viewer : owner;

    expect(viewer.decision(id)).toMatchObject({ state, ruling: { by: ruling.by } });
    expect(loser.decision(id).delivery).toMatchObject({
      state: 'superseded',
      detail: expect.stringContaining(ruling.by),
    });
  });

  it('can be given afresh when the request changes after it', async () => {
    const { server, deck, id } = await asked({ at: Date.now() - 1000 });
    const { revision } = deck.decision(id);

    await deck.answer(id);
    await deck.shows(id, { state: 'approved' });

    server.publish(events.deployRequest({ correlationId: id, data: { commit: 'other' } }));
    await deck.shows(id, { open: true, delivery: null });

    expect((await deck.answer(id, { revision })).reason).toMatch(/has changed/);
    await deck.answer(id);
    await deck.shows(id, { state: 'approved' });
  });

  it('that is defied raises an alarm, whose acknowledgement survives a reload', async () => {
    const { server, deck, id, sent, replyTo } = await asked();

    await deck.answer(id, DENY);
    replyTo(await sent(), 'deploy.loki-started');
    await deck.shows(id, { alarm: { acknowledged: null } });
    await deck.act({ type: 'acknowledge-alarm', decisionKey: deck.decision(id).key });

    const kept = deck.journal.filter(({ input }) => deck.open.mustKeep(input));
    const reloaded = await connected(server, { restore: kept });

    expect(reloaded.decision(id)).toEqual(deck.decision(id));
    expect(reloaded.decision(id).alarm.acknowledged.by).toBe(RELEASE_OWNER.username);
  });
});

describe('an approval that the server holds', () => {
  async function held(settings = {}, options = {}) {
    const server = await standIn(settings);
    const { id } = server.approvals.open();
    const deck = await connected(server, options);

    return { server, deck, id, refresh: () => deck.act({ type: 'refresh' }) };
  }

  it('is listed with its exact payload, and approved by its digest', async () => {
    const { server, deck, id } = await held();

    expect(deck.decision(id)).toMatchObject({
      kind: 'approval',
      productionTarget: 'codex-build-host',
    });
    expect(await deck.answer(id, { text: 'Green' })).toEqual({ ok: true, id });

    expect(server.approvals.resolutions.all()).toMatchObject([
      { status: 'APPROVED', comment: 'Green' },
    ]);
    expect(deck.decision(id)).toMatchObject({
      state: 'approved',
      ruling: { by: 'release-owner', basis: 'backend', reason: 'Green' },
      exhibits: [{ text: 'Deploy release 14' }, { kind: 'json' }],
      ...delivery('accepted'),
    });
  });

  it('can be rejected', async () => {
    const { deck, id } = await held();
    await deck.answer(id, DENY);

    expect(deck.decision(id)).toMatchObject({ state: 'denied', ...delivery('accepted') });
  });

  it('is opened by id where the server lists none, and the count says so', async () => {
    const { deck, id } = await held({ approvalListing: false });
    const open = (approvalId) => deck.act({ type: 'open-approval', approvalId });

    expect(deck.status.blindSpots).toContainEqual(
      expect.stringMatching(/cannot list its approvals/),
    );
    expect((await open('missing')).reason).toMatch(/not found/);
    expect((await open('../Agent')).reason).toMatch(/not an approval/);
    expect(await open(` ${id.toUpperCase()}\n`)).toEqual({ ok: true, id });

    expect((await deck.answer(id, DENY)).reason).toMatch(/no way to reject/);
    expect(deck.decision(id)).toMatchObject({ state: 'pending', ...delivery('refused') });
  });

  it('is not approved if it changed after it was read', async () => {
    const { server, deck, id } = await held();
    server.approvals.amend(id, { instruction: 'Drop the database' });

    expect((await deck.answer(id)).reason).toMatch(/digest does not match/);
    expect(deck.decision(id)).toMatchObject({ state: 'pending', delivery: null });
    expect(deck.decision(id).exhibits[0].text).toBe('Drop the database');
  });

  it('shows the server’s reason for refusing the person', async () => {
    const { deck, id } = await held({}, { account: VIEWER });
    await deck.answer(id);

    expect(deck.decision(id).delivery).toMatchObject({
      state: 'refused',
      detail: 'Access denied (HTTP 403).',
    });
  });

  it('is known to be ours when only the reply was lost', async () => {
    const { server, deck, id } = await held();
    server.loseReplies('POST /v1/vaiworkflow/approvals/:id/approve');

    expect((await deck.answer(id)).ok).toBe(true);
    expect(deck.decision(id)).toMatchObject({ state: 'approved', ...delivery('accepted') });
  });

  it('tells the loser of a race who won', async () => {
    const { server, deck, id } = await held();
    const [{ actionDigest }] = server.approvals.all();

    server.approvals.resolve({ id, status: 'REJECTED', by: 'someone-else' }, actionDigest);
    await deck.answer(id);

    expect(deck.decision(id)).toMatchObject({
      state: 'denied',
      ruling: { by: 'someone-else' },
      ...delivery('superseded'),
    });
  });

  it('reads as withdrawn once the workflow gives up', async () => {
    const { server, deck, id, refresh } = await held();

    server.approvals.cancel(id);
    await refresh();

    expect(deck.decision(id)).toMatchObject({ state: 'withdrawn', choices: [], ruling: null });
  });

  it('is held to the guardrails', async () => {
    const guardrails = { neverProduction: ['codex-build-host'] };
    const { deck, id } = await held({}, { config: { guardrails } });

    expect(deck.decision(id).choices).toEqual(['deny']);
    expect((await deck.answer(id)).ok).toBe(false);
  });
});
