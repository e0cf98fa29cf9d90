import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testConfig } from '../../../model/testing/harness.ts';
import { decodeFrame } from '../decode/frame.ts';
import { agent, approval, denial, deploy, event, person, reply } from '../testing/events.ts';
import { NOON, reducing } from '../testing/reducing.ts';

function decisionAfter(messages, guardrails = {}) {
  const bus = reducing({ config: { guardrails } });
  bus.feed(...messages);

  return bus.decision('thread');
}

const production = (seconds, more) => deploy(seconds, { environment: 'production', ...more });
const broken = ({ checks }) =>
  checks.filter(({ result }) => result === 'fail').map(({ label }) => label);

describe('a card', () => {
  it('holds all that was asked', () => {
    const proofBundle = { graphId: 'graph', graphSha256: 'ab'.repeat(32), archiveBase64: 'UEs=' };
    const command = 'echo step; '.repeat(1000);

    const card = decisionAfter([
      production(0, {
        data: { command, acceptanceCriteria: ['Healthy'], proofBundle, skipBackup: true },
        metadata: { parentAgents: ['planner', 'lead'] },
      }),
    ]);

    expect(card).toMatchObject({
      kind: 'deploy',
      asker: { agentKey: 'graymatter:codex-01' },
      parents: ['planner', 'lead'],
      criteria: ['Healthy'],
      proofClaim: proofBundle,
      productionTarget: 'shop.example.com',
      choices: ['approve', 'deny'],
      waitingAgentKeys: ['graymatter:codex-01'],
      exhibits: [{ text: command, clipped: false }, { text: '{\n  "skipBackup": true\n}' }],
    });
  });

  it('shows a command that is not text, rather than losing it', () => {
    const { exhibits } = decisionAfter([deploy(0, { data: { command: ['rm', '-rf', '/'] } })]);
    expect(exhibits).toMatchObject([{ kind: 'command', text: 'rm -rf /' }]);
  });

  it('shows every field that an approval covers, wherever the sender put it', () => {
    const request = deploy(0, {
      workspace: { environment: 'qa', commit: 'other-commit', cluster: 'eu-live' },
      capability: { name: 'deploy.qa', scope: 'all-regions' },
    });
    const payload = { ...request.payload, action: 'rollback', script: 'drop-tables' };
    const { facts, exhibits } = decisionAfter([{ ...request, payload }]);

    for (const word of ['other-commit', 'eu-live', 'all-regions', 'rollback', 'drop-tables']) {
      expect(JSON.stringify([facts, exhibits])).toContain(word);
    }
  });

  it('warns when only a branch is named', () => {
    const commitIn = (data) =>
      decisionAfter([deploy(0, { data })]).facts.find(({ label }) => label === 'Commit');

    expect(commitIn({ commit: undefined }).warning).toMatch(/can move/);
    expect(commitIn({}).warning).toBeUndefined();
  });

  it('follows the asker’s standing in the directory', () => {
    const bus = reducing();

    bus.feed(deploy(0));
    expect(bus.decision('thread').askerDirectory).toBe('unknown');

    bus.apply({ kind: 'directory', state: 'complete', records: [] });
    expect(bus.decision('thread').askerDirectory).toBe('needs-agent');
  });

  it('opens for a command only if it is production or its capability says so', () => {
    const command = (more) => decisionAfter([event('command.requested', 0, more)]);

    expect(command({})).toBeUndefined();
    expect(command({ capability: { requiresHumanApproval: true } }).productionTarget).toBeNull();
    expect(command({ action: 'Production.Deploy' }).productionTarget).toBe('production');
  });

  it('loses its choices when its time is up, and reads as neither answer', () => {
    const bus = reducing();
    bus.feed(deploy(0, { ttlMs: 60_000 }));

    bus.at(60);
    expect(bus.decision('thread').open).toBe(true);

    bus.at(60.001);
    expect(bus.decision('thread')).toMatchObject({ state: 'expired', choices: [], ruling: null });
  });

  it('runs from its arrival, and says that the asker’s clock is off', () => {
    const bus = reducing({ live: true });
    bus.feed(deploy(-360), deploy(120, { correlationId: 'fast' }));

    expect(bus.decision('thread')).toMatchObject({
      state: 'pending',
      deadline: { at: NOON + 300_000 },
      doubts: [expect.stringMatching(/clock is behind/)],
    });
    expect(bus.decision('fast').doubts).toEqual([expect.stringMatching(/clock is ahead/)]);
  });

  it('is left to the server for an event from its log', () => {
    const bus = reducing();
    bus.apply({ ...decodeFrame(JSON.stringify(deploy(0)), NOON), seq: 1 });

    expect(bus.decisions('thread')).toEqual([]);
    expect(bus.task('thread').status).toBe('ready');
  });
});

describe('the guardrails', () => {
  const valklaw = agent('valklaw');

  it.each([
    ['names no environment', { workspace: {} }],
    ['names only none', { workspace: {}, security: { deploymentTarget: 'none' } }],
    ['names an unknown one', { environment: 'eu-live' }],
    ['names QA and production', { security: { deploymentTarget: ' PROD ' } }],
    ['names a list', { environment: ['qa', 'production'] }],
  ])('take a deploy that %s for production', (_, more) => {
    expect(decisionAfter([deploy(0, more)]).productionTarget).toBe('shop.example.com');
  });

  it.each([
    ['allows itself production', { security: { productionAllowed: true } }, /only a person/],
    ['holds secrets', { security: { containsSecrets: true } }, /holds secrets/],
    ['is for a barred agent', { environment: 'prod', target: valklaw }, /never act/],
    ['is from a barred agent', { environment: 'prod', source: valklaw }, /never act/],
  ])('let a request that %s only be denied', (_, more, label) => {
    const request = deploy(0, more);
    const card = decisionAfter([request, approval(request, 1)]);

    expect(card).toMatchObject({ state: 'violation', open: true, choices: ['deny'] });
    expect(broken(card)[0]).toMatch(label);
    expect(decisionAfter([request, denial(request, 1)]).state).toBe('denied');
  });

  it.each([
    ['loki.valkyrlabs.com', true],
    ['https://LOKI.valkyrlabs.com:8443/app', true],
    ['loki.valkyrlabs.com.evil.example', false],
    ['loki.valkyrlabs.com@evil.example', false],
    ['loki.valkyrlabs.com/ evil.example', false],
    [['loki.valkyrlabs.com', 'evil.example'], false],
  ])('hold an agent to its allowed targets: %j', (target, allowed) => {
    const { choices } = decisionAfter([deploy(0, { target: valklaw, data: { target } })]);
    expect(choices.includes('approve')).toBe(allowed);
  });

  it('know a barred agent by its instance alone', () => {
    const bus = reducing();

    bus.feed(production(0, { target: { instanceId: 'valklaw-01' } }));
    expect(bus.decision('thread').choices).toContain('approve');

    bus.feed(event('presence.heartbeat', 0, { source: valklaw }));
    expect(bus.decision('thread').choices).toEqual(['deny']);
  });
});

describe('an approval from elsewhere', () => {
  const request = production(0);

  it('is only a claim, and records the proof that was checked', () => {
    const proofCheck = {
      verdict: 'verified',
      matchesClaim: true,
      graphId: 'graph',
      graphSha256: 'ab',
      fitForProduction: false,
    };

    const { ruling } = decisionAfter([
      request,
      approval(request, 5, { data: { reason: 'Green', proofCheck } }),
    ]);

    expect(ruling).toMatchObject({
      by: 'owner',
      basis: 'unverified',
      at: NOON + 5000,
      reason: 'Green',
      proof: proofCheck,
    });
  });

  it.each([
    ['an agent', { source: agent('bystander') }, {}, /only a person/],
    ['no role', { security: { productionAllowed: true } }, {}, /lacks ROLE_ADMIN/],
    [
      'no permission for production',
      { security: { rbac: ['ROLE_ADMIN'] } },
      {},
      /not allow production/,
    ],
    ['no release owner', {}, { releaseOwners: ['chief'] }, /release owner/],
    ['an owner’s name in another case', {}, { releaseOwners: ['OWNER'] }, /release owner/],
  ])('with %s does not count, and the card says why', (_, more, guardrails, why) => {
    const card = decisionAfter([request, approval(request, 1, more)], guardrails);

    expect(card.state).toBe('pending');
    expect(card.remarks).toEqual([expect.stringMatching(why)]);
  });

  it('counts from a release owner whose server grants no roles', () => {
    const answer = approval(request, 1, { security: { productionAllowed: true } });
    expect(decisionAfter([request, answer], { releaseOwners: ['owner'] }).state).toBe('approved');
  });

  it('stands when the same request is sent again, with its fields in another order', () => {
    const workspace = Object.fromEntries(Object.entries(request.workspace).reverse());
    expect(decisionAfter([request, approval(request, 1), production(2, { workspace })]).state).toBe(
      'approved',
    );
  });

  it('counts though it came ahead of its request', () => {
    const bus = reducing({ live: true });
    bus.feed(approval(request, 1), request);

    expect(bus.decision('thread').state).toBe('approved');
  });

  it('outlasts a flood of progress', () => {
    const progress = Array.from({ length: 300 }, (_, step) => event('task.progress', 2 + step / 2));

    expect(decisionAfter([request, approval(request, 1), ...progress])).toMatchObject({
      state: 'approved',
      alarm: null,
    });
  });
});

describe('history', () => {
  it('keeps the request that was denied, though another has followed', () => {
    const bus = reducing();
    const first = deploy(0, { data: { command: 'first' } });
    bus.feed(first, denial(first, 1), deploy(2, { data: { command: 'second' } }));

    expect(bus.decisions('thread')).toMatchObject([
      { state: 'denied', ruling: { by: 'on-call' }, exhibits: [{ text: 'first' }] },
      { state: 'pending', ruling: null, exhibits: [{ text: 'second' }] },
    ]);
  });

  it('stays as it was when the guardrails change, while open requests follow them', () => {
    const bus = reducing({ live: true });
    const settled = production(0);
    const lapsed = production(0, { correlationId: 'lapsed', ttlMs: 1000 });
    const stricter = testConfig({ guardrails: { neverProduction: ['shipper'] } }).guardrails;

    bus.feed(settled, approval(settled, 0), lapsed, production(0, { correlationId: 'open' }));
    bus.at(10);

    expect(bus.apply({ kind: 'guardrails', guardrails: stricter })).toBe(true);
    expect(bus.apply({ kind: 'guardrails', guardrails: stricter })).toBe(false);
    expect(['thread', 'lapsed', 'open'].map((id) => bus.decision(id).state)).toEqual([
      'approved',
      'expired',
      'violation',
    ]);
  });

  it('rests on inputs that outlive retention, and on no others', () => {
    const bus = reducing();
    const request = deploy(0);

    bus.feed(approval(request, 1), request, event('deploy.qa-started', 2));
    bus.feed(event('presence.heartbeat', 3), event('task.started', 3, { correlationId: 'other' }));

    expect(bus.journal.map((input) => bus.reducer.mustKeep(input))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
  });
});

describe('an alarm', () => {
  const started = (seconds, more) => event('deploy.started', seconds, more);
  const qa = deploy(0);
  const live = production(0);
  const approved = approval(live, 60);

  it.each([
    ['work despite a denial', [qa, denial(qa, 1), started(2)], /although this request was denied/],
    [
      'production that was never asked for',
      [event('deploy.production-started', 0)],
      /no unused approval/,
    ],
    [
      'production that was asked for as QA',
      [qa, approval(qa, 1), started(2, { workspace: { environment: 'prod' } })],
      /no unused approval/,
    ],
    ['production with no approval', [live, started(2)], /no unused approval/],
    ['production approved only afterwards', [live, started(2), approved], /no unused approval/],
    [
      'production changed after approval',
      [live, approved, production(61, { data: { commit: 'f' } }), started(62)],
      /no unused approval/,
    ],
    [
      'a legacy production command that runs',
      [
        { commandId: 'thread', command: { action: 'production.deploy' } },
        reply('thread', 'started'),
      ],
      /no unused approval/,
    ],
  ])('sounds for %s', (_, messages, text) => {
    expect(decisionAfter(messages).alarm).toMatchObject({
      text: expect.stringMatching(text),
      acknowledged: null,
    });
  });

  it.each([
    ['QA that goes ahead unasked', [qa, started(2)]],
    ['approved production', [live, approved, event('deploy.production-started', 61)]],
    [
      'an agent whose clock is behind the approver’s',
      [live, approved, started(30, { parentEventId: approved.eventId })],
    ],
    ['an agent that gives up', [live, denial(live, 1), event('task.canceled', 2)]],
    [
      'a person who closes the ticket',
      [qa, denial(qa, 1), event('task.completed', 2, { source: person('owner') })],
    ],
  ])('is silent for %s', (_, messages) => {
    expect(decisionAfter(messages).alarm).toBeNull();
  });

  it('stays acknowledged while the work goes on, and sounds again for a new breach', () => {
    const bus = reducing();
    bus.feed(live, started(1));

    const { requestId: request, alarm } = bus.decision('thread');
    bus.apply({
      kind: 'alarm-acknowledged',
      decision: 'thread',
      request,
      seenAt: alarm.at,
      by: 'pat',
    });

    bus.feed(event('task.progress', 2), event('deploy.completed', 3));
    expect(bus.decision('thread').alarm.acknowledged.by).toBe('pat');

    bus.feed(started(70));
    expect(bus.decision('thread').alarm.acknowledged).toBeNull();
  });
});

describe('a notice', () => {
  const delivery = (command) => ({ commandId: 'thread', targetInstanceId: 'bridge', command });

  it('stands for a protected legacy command, unless the server has approved it', () => {
    const approvalRef = `gm_approval_${'5e'.repeat(32)}`;

    expect(decisionAfter([delivery({ action: 'merge' })])).toMatchObject({
      kind: 'notice',
      open: true,
      choices: [],
    });
    expect(decisionAfter([delivery({ action: 'merge', approvalRef })])).toBeUndefined();
    expect(decisionAfter([delivery({ action: 'lint' })])).toBeUndefined();
  });

  it('stands for a reply that waits for approval, until the work moves on', () => {
    const waiting = reply('thread', 'progress', { result: { executionState: 'WAITING_APPROVAL' } });

    expect(decisionAfter([waiting])).toMatchObject({
      open: true,
      waitingAgentKeys: ['graymatter:bridge'],
    });
    expect(decisionAfter([waiting, reply('thread', 'completed')])).toMatchObject({
      open: false,
      state: 'proceeded',
    });
    expect(decisionAfter([waiting, reply('thread', 'cancelled')]).state).toBe('withdrawn');
  });
});

describe('under a held clock', () => {
  it('a change that its mask hides is a new request, in any order of arrival', () => {
    const asking = (seconds, token) =>
      deploy(seconds, { data: { command: `API_TOKEN=${token} ./deploy.sh` } });
    const first = asking(0, 'q7Lm2Xv9Rt4Kp8Zw');
    const messages = [first, approval(first, 1), asking(2, 'Hb1Jd5Fs0Ya7Ue2G')];

    fc.assert(
      fc.property(fc.shuffledSubarray(messages, { minLength: 3 }), (order) => {
        const bus = reducing();
        bus.feed(...order);

        expect(bus.decisions('thread').map(({ state }) => state)).toEqual(['approved', 'pending']);
      }),
      { seed: 3, numRuns: 30 },
    );
  });
});

describe('a denial', () => {
  const request = deploy(0);
  const late = denial(request, 9);

  function statusAfter(messages, stamp = (input) => input) {
    const bus = reducing({ live: true });
    for (const each of messages) bus.apply(stamp(decodeFrame(JSON.stringify(each), NOON)));

    return bus.task('thread').status;
  }

  it('cancels the task only as the ruling on its only request', () => {
    const other = deploy(1, { data: { commit: 'other' } });
    const ran = [request, approval(request, 1), event('deploy.completed', 2)];

    expect(statusAfter([request, deploy(1), late])).toBe('canceled');
    expect(statusAfter([...ran, late])).toBe('completed');
    expect(statusAfter([request, other, late])).toBe('ready');
    expect(statusAfter([request, late, deploy(10)])).toBe('ready');
    expect(statusAfter([request, denial(request, 1, { source: agent('bystander') })])).toBe(
      'ready',
    );
  });

  it('from the server’s log cancels it only if the server marked it as the ruling', () => {
    const logged = (flags) => (input) => ({ ...input, seq: 1, flags });

    expect(statusAfter([request, late], logged(['ruling']))).toBe('canceled');
    expect(statusAfter([request, late], logged(undefined))).toBe('ready');
  });
});
