import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lagOfLateArrival } from '../../../model/decision.ts';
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

  it('shows every field that an approval vouches for, wherever the sender put it', () => {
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

  it('tells how late it was if it had expired before it came', () => {
    expect(lagOfLateArrival(decisionAfter([deploy(-420)]))).toBe(420_000);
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

    expect(ruling).toEqual({
      by: 'owner',
      claimed: true,
      at: NOON + 5000,
      reason: 'Green',
      proof: proofCheck,
    });
  });

  it.each([
    ['an agent', { source: agent('codex') }, {}, /only a person/],
    ['no role', { security: { productionAllowed: true } }, {}, /lacks ROLE_ADMIN/],
    ['no leave for production', { security: { rbac: ['ROLE_ADMIN'] } }, {}, /not allow production/],
    ['no request named', { parentEventId: 'other' }, {}, /names no request/],
    ['a late time', { timestamp: NOON + 299_000 }, {}, /expired/, { ttlMs: 1000 }],
    ['no release owner', {}, { releaseOwners: ['chief'] }, /release owner/],
    ['an owner’s name in another case', {}, { releaseOwners: ['OWNER'] }, /release owner/],
  ])('with %s does not count, and the card says why', (_, more, guardrails, why, terms = {}) => {
    const card = decisionAfter([{ ...request, ...terms }, approval(request, 1, more)], guardrails);

    expect(card.state).toBe('pending');
    expect(broken(card)).toEqual([expect.stringMatching(why)]);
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

  it('stays on record when the request changes, or is denied after all', () => {
    const approved = [request, approval(request, 1)];
    const given = { state: 'approved', ruling: { by: 'owner' } };

    expect(decisionAfter(approved).overtaken).toEqual([]);

    expect(
      decisionAfter([...approved, production(2, { data: { command: 'wipe' } })]),
    ).toMatchObject({
      state: 'pending',
      overtaken: [{ ...given, ruledRequest: { exhibits: [{ text: './deploy.sh' }] } }],
    });

    expect(decisionAfter([...approved, denial(request, 2)])).toMatchObject({
      state: 'denied',
      overtaken: [{ ...given, ruledRequest: null }],
    });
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
    const first = deploy(0, { data: { command: 'first' } });
    const card = decisionAfter([
      first,
      denial(first, 1),
      deploy(2, { data: { command: 'second' } }),
    ]);

    expect(card).toMatchObject({
      state: 'denied',
      ruling: { by: 'on-call', reason: 'Frozen' },
      exhibits: [{ text: 'second' }],
      ruledRequest: { exhibits: [{ text: 'first' }] },
    });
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
      'work that ends after a denial',
      [qa, started(1), denial(qa, 60), event('task.completed', 90)],
      /denied/,
    ],
    ['production that was never asked for', [event('deploy.production-started', 0)], /no approval/],
    [
      'production that was asked for as QA',
      [qa, approval(qa, 1), started(2, { workspace: { environment: 'prod' } })],
      /no approval/,
    ],
    ['production with no approval', [live, started(2)], /no valid approval/],
    ['production approved only afterwards', [live, started(2), approved], /no valid approval/],
    [
      'production changed after approval',
      [live, approved, production(61, { data: { commit: 'f' } }), started(62)],
      /no valid/,
    ],
    [
      'a legacy production command that runs',
      [
        { commandId: 'thread', command: { action: 'production.deploy' } },
        reply('thread', 'started'),
      ],
      /no valid/,
    ],
  ])('sounds for %s', (_, messages, text) => {
    expect(decisionAfter(messages).alarm).toMatchObject({
      text: expect.stringMatching(text),
      acknowledged: false,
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

  it('stays acknowledged while the work goes on, and sounds again for a new wrong', () => {
    const bus = reducing();
    bus.feed(live, started(1));
    bus.apply({
      kind: 'alarm-acknowledged',
      decision: 'thread',
      alarm: bus.reducer.decisions.alarmIn('thread'),
    });

    bus.feed(event('task.progress', 2));
    expect(bus.decision('thread').alarm.acknowledged).toBe(true);

    bus.feed(denial(live, 60), event('deploy.completed', 70));
    expect(bus.decision('thread').alarm.acknowledged).toBe(false);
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

describe('in any order of events', () => {
  const tokens = ['q7Lm2Xv9Rt4Kp8Zw', 'Hb1Jd5Fs0Ya7Ue2G'];
  const asking = (seconds, token, environment) =>
    deploy(seconds, {
      environment,
      ttlMs: 20_000,
      data: { command: `API_TOKEN=${token} ./deploy.sh` },
    });

  const stories = fc.record({
    requests: fc.uniqueArray(
      fc.record({
        at: fc.nat(30),
        token: fc.constantFrom(...tokens),
        environment: fc.constantFrom('qa', 'production'),
      }),
      { selector: ({ at }) => at, minLength: 1, maxLength: 3 },
    ),
    approvals: fc.array(
      fc.record({
        names: fc.nat(3),
        at: fc.nat(50),
        human: fc.boolean(),
        role: fc.boolean(),
        allows: fc.boolean(),
      }),
      { maxLength: 5, size: 'max' },
    ),
    others: fc.subarray(['command.ack', 'deploy.started', 'task.completed', 'audit.proof']),
    order: fc.infiniteStream(fc.nat()),
  });

  it('a request reads approved exactly when a person with authority approved that request', () => {
    let approvedStories = 0;

    const property = fc.property(stories, ({ requests, approvals, others, order }) => {
      const asked = requests.map(({ at, token, environment }) => asking(at, token, environment));

      const answers = approvals.map(({ names, at, human, role, allows }) =>
        approval(asked[names] ?? deploy(0), at, {
          source: human ? person('owner') : agent('codex'),
          security: { rbac: role ? ['ROLE_ADMIN'] : [], productionAllowed: allows },
        }),
      );

      const shuffled = [...asked, ...answers, ...others.map((type) => event(type, 25))]
        .map((message) => ({ message, place: order.next().value }))
        .sort((first, second) => first.place - second.place)
        .map(({ message }) => message);

      const newest = requests.toSorted((first, second) => second.at - first.at)[0];

      const deserved = approvals.some(({ names, at, human, role, allows }) => {
        const named = requests[names];
        const same = named?.token === newest.token && named.environment === newest.environment;

        return (
          same && human && at <= named.at + 20 && (newest.environment === 'qa' || (role && allows))
        );
      });

      approvedStories += Number(deserved);
      expect(decisionAfter(shuffled).state === 'approved').toBe(deserved);
    });

    fc.assert(property, { seed: 3, numRuns: 600 });
    expect(approvedStories).toBeGreaterThan(30);
  });

  it('a change after approval reopens the request, even one that its mask hides', () => {
    const first = asking(0, tokens[0], 'qa');
    const messages = [first, approval(first, 1), asking(2, tokens[1], 'qa')];
    const before = decisionAfter(messages.slice(0, 2));

    fc.assert(
      fc.property(fc.shuffledSubarray(messages, { minLength: 3 }), (order) => {
        const card = decisionAfter(order);

        expect(card).toMatchObject({ state: 'pending', open: true, exhibits: before.exhibits });
        expect(card.revision).not.toBe(before.revision);
      }),
      { seed: 3, numRuns: 30 },
    );
  });

  it('two versions with one timestamp each need an approval, whichever id is greater', () => {
    const versions = tokens.slice(0, 2).map((token) => asking(0, token, 'qa'));

    for (const [first, second] of [versions, versions.toReversed()]) {
      const { revision } = decisionAfter([second]);
      const messages = [first, approval(first, 1), second];

      expect(decisionAfter(messages)).toMatchObject({ state: 'pending', revision });
      expect(decisionAfter([...messages, approval(second, 2)])).toMatchObject({
        state: 'approved',
        revision,
      });
    }
  });

  it('production that starts with one of those two unapproved raises the alarm', () => {
    const versions = tokens.slice(0, 2).map((token) => asking(0, token, 'production'));
    const security = { rbac: ['ROLE_ADMIN'], productionAllowed: true };
    const approvals = versions.map((version) => approval(version, 1, { security }));
    const story = [...versions, event('deploy.started', 10)];

    for (const one of approvals) expect(decisionAfter([...story, one]).alarm).not.toBeNull();
    expect(decisionAfter([...story, ...approvals]).alarm).toBeNull();
  });
});
