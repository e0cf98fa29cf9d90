import { describe, expect, it } from 'vitest';
import { aDecision, aLink } from '../../../model/testing/decisions.ts';
import { anAgent } from '../../../model/testing/fleet.ts';
import { indexWaits } from '../../related/waits.ts';
import { orderByName, parseRosterQuery, searchRoster, selectRoster } from './query.ts';

const UNRECORDED = { state: 'needs-agent', claimedId: null, record: null };
const LEGACY = { kind: 'legacy', label: 'Legacy envelope', explanation: '', serious: false };

const AGENTS = [
  anAgent('gone', { presence: 'offline', lastSeenAt: null, directory: UNRECORDED }),
  anAgent('worker-10', { doing: 'Review PR 7', lastSeenAt: 3_000 }),
  anAgent('Worker-9', { marks: [LEGACY], capabilities: ['deploy'], lastSeenAt: 2_000 }),
  anAgent('quiet', { presence: 'stale' }),
  anAgent('scout', { directory: UNRECORDED }),
  anAgent('valklaw'),
];

const DECISIONS = [
  aDecision({ id: 'open', waitingAgentKeys: ['graymatter:valklaw'] }),
  aDecision({ id: 'closed', open: false, waitingAgentKeys: ['graymatter:quiet'] }),
];

function listed(search, link = aLink()) {
  const params = new URLSearchParams(search);
  const deps = { links: new Map([[link.key, link]]), waits: indexWaits(DECISIONS) };

  const listings = selectRoster(orderByName(AGENTS), parseRosterQuery(params), deps);

  return searchRoster(listings, params.get('q') ?? '').map((key) => key.split(':')[1]);
}

describe('the roster', () => {
  it('puts first whoever needs a person, then whoever needs a record', () => {
    expect(listed('')).toEqual(['valklaw', 'scout', 'Worker-9', 'worker-10', 'quiet', 'gone']);
  });

  it.each([
    ['needs=you', ['valklaw']],
    ['presence=live', ['valklaw', 'scout', 'Worker-9', 'worker-10']],
    ['presence=stale', ['quiet']],
    ['directory=needs-agent', ['scout', 'gone']],
    ['directory=needs-agent&presence=live', ['scout']],
    ['mark=legacy', ['Worker-9']],
    ['source=swarmd', []],
    ['presence=nonsense', []],
    ['q=+pr++WORKER+', ['worker-10']],
    ['q=deploy', ['Worker-9']],
  ])('filters by ?%s', (search, expected) => {
    expect(listed(search)).toEqual(expected);
  });

  it('sorts names without regard to case, and numbers by value', () => {
    expect(listed('sort=-name').slice(0, 3)).toEqual(['worker-10', 'Worker-9', 'valklaw']);
  });

  it('orders names the same whatever the last order was', () => {
    const previous = [anAgent('evicted'), anAgent('scout', { name: 'a' }), AGENTS[0]];

    expect(orderByName(AGENTS, previous)).toEqual(orderByName(AGENTS));
  });

  it('sorts the most recently seen first, and the never seen last', () => {
    expect(listed('sort=seen')).toEqual([
      'worker-10',
      'Worker-9',
      'quiet',
      'scout',
      'valklaw',
      'gone',
    ]);
  });

  it('counts nobody as live or offline while our own link is down', () => {
    const down = aLink({ state: 'down' });

    expect(listed('presence=live', down)).toEqual([]);
    expect(listed('presence=offline', down)).toEqual([]);
    expect(listed('presence=unknown', down)).toHaveLength(AGENTS.length);
  });
});
