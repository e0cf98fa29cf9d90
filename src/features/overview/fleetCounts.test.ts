import { expect, it } from 'vitest';
import { countLive, countNeedingRecords } from './fleetCounts.ts';

it.each([
  ['live', 'live', { of: 2, atLeast: false }],
  ['live', 'down', { of: 1, atLeast: true }],
  ['sign-in', 'down', { of: null }],
])('with one source %s and another %s, counts the live agents as %j', (bus, daemon, expected) => {
  const links = [
    { id: 'graymatter', state: bus },
    { id: 'swarmd', state: daemon },
  ];
  const agents = links.map(({ id }) => ({ source: id, presence: 'online' }));

  expect(countLive(agents, links)).toMatchObject(expected);
});

it.each([
  [['linked', 'needs-agent'], { of: 1, atLeast: false }],
  [['linked', 'unknown'], { of: 0, atLeast: true }],
  [['unknown'], { of: null }],
])('among %j, counts those that need a record as %j', (states, expected) => {
  const agents = states.map((state) => ({ directory: { state } }));

  expect(countNeedingRecords(agents)).toMatchObject(expected);
});
