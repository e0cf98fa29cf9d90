import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readReceipt } from '../../src/protocol/receipt.ts';
import {
  agent,
  approval,
  denial,
  deploy,
  event,
  person,
} from '../../src/sources/graymatter/testing/events.ts';
import { NOON } from '../../src/sources/graymatter/testing/reducing.ts';
import { ApiError } from '../apiError.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { busStore, busStoreForTest, signedIn } from './testing/busStore.ts';

const production = (seconds = 0, more = {}) =>
  deploy(seconds, { environment: 'production', ...more });
const started = (more, seconds = 0) => event('deploy.started', seconds, more);
const causes = ({ alarms }) => alarms.map(({ cause }) => cause);
const states = async (deck) => (await deck.all()).map(({ state }) => state);

async function asked(request = production(), options = {}) {
  const deck = await busStoreForTest(options);
  await deck.hear(request);

  return {
    deck,
    request,
    record: () => deck.get(request),
    vote: (choice, name = 'ada') => deck.vote(request.eventId, name, choice),
  };
}

describe('a request', () => {
  it('has its own record, beside another in its thread and after a denial', async () => {
    const { deck, vote } = await asked();

    await deck.hear(production(0, { data: { commit: 'second' } }));
    await vote('deny');
    await deck.hear(production());

    expect(await states(deck)).toEqual(['denied', 'pending', 'pending']);
  });

  it('takes a retry, which moves its deadline but not the end of its approval', async () => {
    const { deck, record, vote } = await asked();
    const retry = production();

    deck.wait(100);
    await deck.hear(retry);
    expect(await record()).toMatchObject({
      deadline: { at: NOON + 400_000 },
      copy: { id: retry.eventId },
    });

    await vote('approve');
    deck.wait(200);
    await deck.hear(production());
    expect(await deck.all()).toMatchObject([{ ruling: { validUntil: NOON + 400_000 } }]);

    deck.wait(101);
    await deck.hear(production());
    expect(await states(deck)).toEqual(['approved', 'pending']);
  });

  it('is replaced by its asker, and by nobody else', async () => {
    const { deck, request } = await asked();
    const replacing = (more) =>
      production(0, { parentEventId: request.eventId, data: { commit: 'new' }, ...more });

    await deck.hear(replacing({ source: agent('other') }));
    expect(await states(deck)).toEqual(['pending', 'pending']);

    await deck.hear(replacing());
    expect(await states(deck)).toEqual(['withdrawn', 'pending', 'pending']);
  });

  it('is told from another by what its mask hides', async () => {
    const using = (token) => production(0, { data: { command: `API_TOKEN=${token} ./go` } });
    const { deck } = await asked(using('q7Lm2Xv9Rt4Kp8Zw'));

    await deck.hear(using('q7Lm2Xv9Rt4Kp8Zw'), using('Hb1Jd5Fs0Ya7Ue2G'));
    expect(await states(deck)).toEqual(['pending', 'pending']);
  });

  it('is judged by its arrival, whatever its asker’s clock says', async () => {
    const { deck, vote } = await asked();

    await vote('approve');
    await deck.hear(production(-360, { data: { commit: 'slow' } }));

    expect(await deck.all()).toMatchObject([
      { state: 'approved' },
      { state: 'pending', doubts: [expect.stringMatching(/clock is behind/)] },
    ]);
  });

  it.each(['production-eu', 'prod-b'])(
    'to run a command in %s is production',
    async (environment) => {
      const { record } = await asked(event('command.requested', 0, { workspace: { environment } }));
      expect((await record()).assessment.productionTarget).toBe(environment);
    },
  );

  it('stays open through progress, and the end of another command in its thread', async () => {
    const { deck, record } = await asked();
    const other = event('command.requested', 0, {
      source: agent('codex'),
      target: agent('shipper'),
    });

    await deck.hear(event('task.progress', 1), other, event('command.completed', 2));
    await deck.hear(event('command.completed', 3, { parentEventId: other.eventId }));

    expect((await record()).state).toBe('pending');
  });

  it('stays expired when its executor gives up', async () => {
    const { deck, record } = await asked();

    deck.wait(301);
    await deck.hear(event('task.failed', 301));

    expect((await record()).state).toBe('expired');
  });
});

describe('a ruling', () => {
  it('is the first of two votes at once, is sent once, and the loser is told', async () => {
    const { deck, record, vote } = await asked();
    const results = await Promise.allSettled([vote('approve', 'ada'), vote('deny', 'bo')]);
    const { by } = (await record()).ruling;

    expect(results.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
      expect.stringContaining(`${by} has already`),
    ]);
    expect(deck.delivered).toHaveLength(1);
  });

  it('stands beside the outcome when a denial comes late', async () => {
    const { deck, request, record, vote } = await asked();

    await vote('approve');
    await deck.hear(started(), event('deploy.completed', 0), denial(request, 0));

    expect(await record()).toMatchObject({
      state: 'approved',
      outcome: { status: 'completed' },
      alarms: [],
      remarks: [expect.stringMatching(/too late/)],
    });
  });

  it('outlasts new settings and a flood of void approvals', async () => {
    const options = { dataDir: scratchFolder(), guardrails: { releaseOwners: ['ada'] } };
    const { deck, request, record, vote } = await asked(production(), options);
    const { ruling } = await vote('approve');

    for (let index = 0; index < 110; index += 1) {
      await deck.hear(approval(request, 0, { source: agent(`noise-${index}`) }));
    }
    await deck.restart({ releaseOwners: ['bo'], neverProduction: ['shipper'] });

    expect(ruling.policy.approvers).toEqual(['ada']);
    expect(await record()).toMatchObject({ state: 'approved', ruling });
  });

  it.each([
    [1000, 300_000],
    [3_600_000, 3_600_000],
    [1e9, 86_400_000],
  ])('on a request of %i ms covers a start within %i ms', async (ttlMs, validMs) => {
    const { vote } = await asked(production(0, { ttlMs }));
    expect((await vote('approve')).ruling.validUntil).toBe(NOON + validMs);
  });

  it('can be revoked until the run starts, and a start then raises an alarm', async () => {
    const { deck, request, record, vote } = await asked();
    const revoke = () =>
      deck.service.revoke(request.eventId, signedIn('bo'), { reason: 'Wait', name: '' });
    const { ruling } = await vote('approve');

    expect(await revoke()).toMatchObject({ state: 'revoked', ruling, revocation: { by: 'bo' } });

    await deck.hear(started());
    expect(causes(await record())).toEqual(['after-denial']);

    const other = await asked();
    await other.vote('approve');
    await other.deck.hear(started());
    await expect(
      other.deck.service.revoke(other.request.eventId, signedIn('bo'), { reason: '', name: '' }),
    ).rejects.toThrow(/run has started/);
  });

  it('carries a receipt, which a console that trusts the key takes for that request alone', async () => {
    const { deck, request, vote } = await asked();
    const { receipt } = (await vote('approve')).ruling;
    const keys = [deck.secret.publicKey];

    expect(await readReceipt(receipt, keys)).toMatchObject({
      sub: request.eventId,
      state: 'approved',
      approvers: ['ada'],
    });

    const other = production(0, { data: { commit: 'other' } });
    const signed = (which) => approval(which, 0, { security: { signature: receipt } });
    const trusting = await busStoreForTest({ guardrails: { trustedConsoles: keys } });

    await trusting.hear(request, other, signed(request), signed(other));

    expect(await trusting.all()).toMatchObject([
      { state: 'approved', ruling: { by: 'ada', basis: 'verified' } },
      { state: 'pending', alarms: [{ cause: 'claimed-approval' }] },
    ]);
  });
});

describe('an unsigned answer', () => {
  it.each([
    [
      'a person’s approval of production',
      production,
      approval,
      person('owner'),
      'pending',
      ['claimed-approval'],
    ],
    [
      'the asker’s approval, as a person',
      deploy,
      approval,
      person('codex'),
      'pending',
      ['self-approval'],
    ],
    ['the executor’s approval', deploy, approval, agent('shipper'), 'pending', ['self-approval']],
    ['another agent’s approval', deploy, approval, agent('other'), 'pending', []],
    ['another agent’s denial', deploy, denial, agent('other'), 'pending', []],
    ['the executor’s denial', deploy, denial, agent('shipper'), 'denied', []],
    ['a person’s approval of QA', deploy, approval, person('owner'), 'approved', []],
    ['a person’s denial of production', production, denial, person('owner'), 'denied', []],
  ])('that is %s counts as it should', async (_, ask, answer, source, state, alarms) => {
    const { deck, request, record } = await asked(ask(0));
    const message = answer(request, 0, { source });

    await deck.hear(message, message);
    const after = await record();

    expect([after.state, causes(after)]).toEqual([state, alarms]);
    expect(after.ruling?.basis).toBe(state === 'pending' ? undefined : 'unverified');
    expect(after.remarks).toHaveLength(state === 'pending' ? 1 : 0);
  });
});

describe('an alarm', () => {
  it('sounds when a request that ran comes again and starts', async () => {
    const { deck, vote } = await asked();

    await vote('approve');
    await deck.hear(started(), event('deploy.completed', 0));
    deck.wait(3600);
    await deck.hear(production(3600));
    expect(await states(deck)).toEqual(['approved', 'pending']);

    await deck.hear(started({}, 3600));
    expect((await deck.all()).map(causes)).toEqual([[], ['unapproved']]);
  });

  it('sounds for a start after a denial by a slow clock, and is acknowledged by name', async () => {
    const { deck, request, vote } = await asked();

    await vote('deny');
    await deck.hear(started({}, -120));

    expect(
      await deck.service.acknowledge(request.eventId, signedIn('bo'), { seenAt: NOON }),
    ).toMatchObject({
      state: 'denied',
      outcome: { status: 'started' },
      alarms: [{ cause: 'after-denial', acknowledged: { by: 'bo' } }],
    });
  });

  const twin = { source: agent('shipper', { instanceId: 'shipper-02' }) };
  const task = (verb) => event(`task.${verb}`, 0);

  it.each([
    ['a second instance that starts too', [started(), started(twin)], ['unapproved']],
    ['one run told as a task and a deploy', [task('started'), started(), task('completed')], []],
    ['a run that resumes', [task('started'), task('blocked'), task('started')], []],
    ['a blocked run that completes', [task('started'), task('blocked'), task('completed')], []],
    ['another agent’s QA deploy', [event('deploy.qa-started', 0, { source: agent('other') })], []],
  ])('after an approval is right for %s', async (_, reports, alarms) => {
    const { deck, record, vote } = await asked();

    await vote('approve');
    await deck.hear(...reports);

    expect(causes(await record())).toEqual(alarms);
  });
});

describe('whatever askers, voters and clocks do, through duplicates and restarts', () => {
  const pick = fc.nat(20);
  const skew = fc.constantFrom(0, -400, -60, 120);
  const choice = fc.constantFrom('approve', 'approve', 'deny');
  const step = (kind, fields, weight) => ({
    arbitrary: fc.record({ kind: fc.constant(kind), ...fields }),
    weight,
  });

  const steps = fc.array(
    fc.oneof(
      step('ask', { asker: fc.constantFrom('codex', 'scout'), commit: fc.nat(1), skew }, 3),
      step('vote', { pick, choice, name: fc.constantFrom('ada', 'bo') }, 5),
      step('claim', { pick, choice, skew }, 1),
      step('start', { pick, instance: fc.nat(1), isNamed: fc.boolean(), skew }, 5),
      step('finish', { pick }, 1),
      step('revoke', { pick }, 1),
      step('repeat', { pick }, 2),
      step('wait', { seconds: fc.constantFrom(1, 100, 400) }, 1),
      step('restart', { owners: fc.subarray(['ada', 'bo']) }, 1),
    ),
    { minLength: 15, maxLength: 25 },
  );

  async function play(deck, move, records, sent) {
    const record = records.at(-1 - ((move.pick ?? 0) % Math.min(records.length, 2)));
    const subject = record && { eventId: record.id, correlationId: record.thread };
    const send = (message) => sent.push(message) && deck.hear(message);

    if (move.kind === 'wait') return deck.wait(move.seconds);
    if (move.kind === 'restart') return deck.restart({ releaseOwners: move.owners });

    if (move.kind === 'ask' || record === undefined) {
      const data = { commit: `c${move.commit ?? 0}` };
      return send(production(move.skew ?? 0, { source: agent(move.asker ?? 'codex'), data }));
    }

    switch (move.kind) {
      case 'vote':
        return deck.vote(record.id, move.name, move.choice);
      case 'revoke':
        return deck.service.revoke(record.id, signedIn('bo'), { reason: '', name: '' });
      case 'claim':
        return send((move.choice === 'deny' ? denial : approval)(subject, move.skew));
      case 'repeat':
        return deck.hear(sent[move.pick % sent.length]);
      case 'finish':
        return send(event('deploy.completed', 0, { parentEventId: record.id }));
      default: {
        const source = agent('shipper', { instanceId: `shipper-0${move.instance}` });
        await send(
          started({ source, parentEventId: move.isNamed ? record.id : undefined }, move.skew),
        );

        return { startedId: move.isNamed ? record.id : records.at(-1).id };
      }
    }
  }

  it('a request has one ruling for good, and an approval covers one run', async () => {
    const root = scratchFolder();
    const seen = { coveredRuns: 0, secondRuns: 0 };

    const property = fc.asyncProperty(steps, async (moves) => {
      const deck = await busStore({ dataDir: await mkdtemp(join(root, 'run-')) });
      const [rulings, starts, sent] = [new Map(), new Map(), []];
      let records = [];

      try {
        for (const move of moves) {
          const { startedId } =
            (await play(deck, move, records, sent).catch((error) => {
              if (!(error instanceof ApiError)) throw error;
            })) ?? {};

          if (startedId) starts.set(startedId, (starts.get(startedId) ?? 0) + 1);
          records = await deck.all();

          for (const { id, state, ruling, votes, alarms } of records) {
            expect(votes.length).toBeLessThanOrEqual(1);
            expect(ruling).toEqual(rulings.get(id) ?? ruling);
            rulings.set(id, ruling);

            const isCovered = state === 'approved' && ruling.basis === 'verified';
            const runs = starts.get(id) ?? 0;
            const hasAlarm = alarms.some(({ cause }) => cause !== 'claimed-approval');

            if (runs > Number(isCovered)) expect(hasAlarm).toBe(true);
            if (isCovered && runs === 1 && !hasAlarm) seen.coveredRuns += 1;
            if (isCovered && runs > 1) seen.secondRuns += 1;
          }
        }

        const answerIds = deck.delivered.map(({ delivery }) => delivery.answerId);
        expect(new Set(answerIds).size).toBe(answerIds.length);
      } finally {
        await deck.close();
      }
    });

    await fc.assert(property, { seed: 13, numRuns: 30 });
    expect(Math.min(seen.coveredRuns, seen.secondRuns)).toBeGreaterThan(10);
  }, 120_000);
});
