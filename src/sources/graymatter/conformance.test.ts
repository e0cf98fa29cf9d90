import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeConformance, fixtureJson, fixtureLines } from '../../testing/fixtures.ts';
import { readApproval } from './decode/approval.ts';
import { UNNAMED } from './decode/event.ts';
import { reducing } from './testing/reducing.ts';

const iso = (at) => (at === null ? null : new Date(at).toISOString());
const named = (id) => (id.startsWith(UNNAMED) ? null : id);
const keyIn = (party) => party?.agentKey?.replace('graymatter:', '') ?? null;
const byId = (rows, pick) => Object.fromEntries(rows.map((row) => [row.id, pick(row)]));

function start(expected) {
  const bus = reducing({ start: Date.parse(expected.now) });

  const records = expected.directory
    .flatMap((page) => fixtureJson('graymatter', page))
    .filter((record) => !record.trashed)
    .map(({ id, name }) => ({ id, name }));

  bus.apply({ kind: 'directory', state: 'complete', records });
  return bus;
}

function resultOf(bus, body) {
  const { decoded, changed } = bus.take(body);

  switch (decoded.kind) {
    case 'refused': {
      const [reason, field] = decoded.reason.split(': ');
      return { outcome: 'refused', reason, field };
    }
    case 'roster': {
      const agents = decoded.agents.map(({ party, at }) => ({ key: party.key, lastSeen: iso(at) }));
      return { outcome: 'roster', agents };
    }
    case 'graph': {
      const edges = decoded.edges.map(({ from, to }) => [from, to]);
      return { outcome: 'graph', nodes: decoded.nodes.map(({ id }) => id), edges };
    }
    case 'event':
      return changed ? eventResult(bus, decoded) : { outcome: 'duplicate', eventId: decoded.id };
    default:
      return { outcome: decoded.kind };
  }
}

function eventResult(bus, event) {
  return {
    outcome: 'event',
    shape: event.shape,
    eventId: named(event.id),
    type: `swarm.${event.type}`,
    timestamp: iso(event.at),
    source: event.source.key,
    target: event.target?.key ?? null,
    correlationId: named(event.thread),
    parentEventId: event.parent ?? null,
    action: event.action ?? null,
    flags: bus.look().events.get(`graymatter:${event.id}`).flags,
  };
}

function finalOf(bus) {
  const { agents, tasks, decisions } = bus.look();

  return {
    roster: byId(agents.all(), (agent) => ({
      lastSeen: iso(agent.lastSeenAt),
      presence: agent.presence,
      directory: agent.directory.state,
      recordId: agent.directory.record?.id ?? null,
    })),
    tasks: byId(tasks.all(), ({ status, assignee }) => ({ status, assignee: keyIn(assignee) })),
    approvals: byId(
      decisions.all().filter(({ kind }) => kind !== 'notice'),
      (decision) => ({
        state: decision.state,
        requestEventId: bus.reducer.requests.ofEvent(decision.requestId).copy.id,
        production: decision.productionTarget !== null,
        decidedBy: decision.ruling?.by ?? null,
      }),
    ),
  };
}

for (const folder of ['graymatter', 'graymatter/captured']) {
  describeConformance(`the frames in ${folder}`, () => {
    const expected = fixtureJson(folder, 'expected.json');
    const frames = fixtureLines(folder, 'frames.jsonl').map((line) => JSON.parse(line));

    it('each give their expected result', () => {
      const bus = start(expected);

      for (const { name, body } of frames) {
        const { basis: _basis, note: _note, ...result } = expected.frames[name];
        expect(resultOf(bus, body), name).toEqual(result);
      }

      expect(finalOf(bus)).toEqual(expected.final);
    });

    it('end in the same state in any order, whenever it is looked at', () => {
      const distinct = frames.filter(({ name }) => expected.frames[name].outcome !== 'duplicate');
      const orders = fc.shuffledSubarray(distinct, { minLength: distinct.length });

      const property = fc.property(orders, fc.integer({ min: 1, max: 40 }), (order, pace) => {
        const bus = start(expected);

        for (const [index, { body }] of order.entries()) {
          bus.take(body);
          if (index % pace === 0) bus.look();
        }

        expect(finalOf(bus)).toEqual(expected.final);
      });

      fc.assert(property, { seed: 41, numRuns: 40 });
    });
  });
}

describeConformance('the written GrayMatter fixtures', () => {
  const expected = fixtureJson('graymatter', 'expected.json');
  const rest = (name) => fixtureJson('graymatter', 'rest', `${name}.json`);

  function fed() {
    const bus = start(expected);
    const bodies = fixtureLines('graymatter', 'frames.jsonl').map((line) => JSON.parse(line).body);

    return { bus, results: bus.feed(...bodies) };
  }

  it('leave no planted secret in any result, row or stored input', () => {
    const { bus, results } = fed();
    const { agents, tasks, decisions, events } = bus.look();
    const everything = [results, bus.journal, agents.all(), tasks.all(), decisions.all()];
    const seen = JSON.stringify([everything, [...events.values()]]);

    expect(expected.mustNotAppear.filter((secret) => seen.includes(secret))).toEqual([]);
  });

  it('give notices for the legacy commands that wait on the server', () => {
    const notices = fed()
      .bus.look()
      .decisions.all()
      .filter(({ kind }) => kind === 'notice');

    expect(byId(notices, ({ open, choices }) => ({ open, choices }))).toEqual({
      'cmd-102': { open: true, choices: [] },
      'cmd-104': { open: true, choices: [] },
    });
  });

  it.each([
    ['swarm-ops-agents', ['codex-build-host', 'valklaw-01']],
    ['swarm-agents-snapshot', ['codex-build-host']],
    ['swarm-ops-agents-light', ['graymatter-light-a0000000-0000-4000-8000-000000000600']],
  ])('read %s as a roster', (name, keys) => {
    const bus = start(expected);
    bus.take(rest(name));

    expect(
      bus
        .look()
        .agents.all()
        .map(({ id }) => id),
    ).toEqual(keys);
  });

  it('show a server approval as production, and then as approved', () => {
    const bus = start(expected);
    const review = rest('approval-review');

    bus.apply(readApproval(review));
    const asked = bus.decision(review.approval.id);

    expect(asked).toMatchObject({ state: 'pending', productionTarget: 'codex-build-host' });
    expect(asked.exhibits[0].text).toBe('Deploy release 14');

    bus.apply(readApproval(rest('approval-approved')));

    expect(bus.decision(review.approval.id)).toMatchObject({
      state: 'approved',
      exhibits: asked.exhibits,
      ruling: { by: review.approval.assignedPrincipalId, basis: 'backend' },
    });
  });
});
