import { afterEach, describe, expect, it, vi } from 'vitest';
import { describeConformance, fixtureJson } from '../../src/testing/fixtures.ts';
import { identity, tagValue } from './identity.ts';
import { type Swarm, startSwarm } from './swarm.ts';

const PRIMES = 'My queen, find the sum of all primes between 1 and 1000';

let swarm: Swarm;
afterEach(() => swarm?.close());

const typed = (type, relay = swarm.relay) =>
  relay.events({ kinds: [1] }).filter((note) => tagValue(note, 'swarm-type') === type);

async function awaited(type, count, relay = swarm.relay) {
  await vi.waitUntil(() => typed(type, relay).length >= count, { timeout: 30_000, interval: 10 });
  return typed(type, relay);
}

async function answersTo(request, count, options) {
  swarm = await startSwarm({ datasets: false, ...options });
  swarm.ask(request);
  return (await awaited('synthesis', count)).map((note) => note.content);
}

describe('the scripted swarm', () => {
  it('divides the primes, claims each part once and reaches the total twice', async () => {
    const answers = await answersTo(PRIMES, 2);

    expect(answers).toEqual([expect.stringContaining('76,127'), expect.stringContaining('76,127')]);
    expect(typed('claim')).toHaveLength(6);
    expect(new Set(typed('result').map((note) => note.pubkey)).size).toBe(2);
  });

  it.each([
    ['MY QUEEN, add the primes up to 100,000', '454,396,537'],
    ['My queen, sum the primes below 11', 'to 17.'],
    ['My queen, sum the primes from 7 to 7', 'to 7.'],
    ['My queen, what is 2 + 2? Have a worker answer.', '2 + 2 = 4'],
  ])('computes "%s"', async (request, answer) => {
    expect((await answersTo(request, 1))[0]).toContain(answer);
  });

  it('finds the five largest cities among the notes on the relay', async () => {
    const [answer] = await answersTo('My queen, total the largest cities', 1, { datasets: true });
    expect(answer).toContain('18,371,745');
  });

  it('ignores strangers and notes without the phrase, and asks about the unfamiliar', async () => {
    swarm = await startSwarm({ datasets: false });
    swarm.relay.add(identity('stranger').sign({ content: PRIMES }));
    swarm.ask('Sum the primes between 1 and 10');
    const request = swarm.ask('My queen, write a sonnet');

    await awaited('question', 1);
    const roots = swarm.relay.events().filter((note) => tagValue(note, 'swarm') === 'root');
    expect(roots.map((root) => tagValue(root, 'e'))).toEqual([request.id]);
  });

  it('gives conflicting syntheses after a wrong subtotal', async () => {
    const answers = await answersTo(`${PRIMES} #wrong-subtotal`, 2);
    expect(answers.filter((answer) => answer.includes('76,127'))).toHaveLength(1);
  });

  it('hangs two roots on a request that two queens take', async () => {
    await answersTo(`${PRIMES} #two-queens`, 4);
    expect(new Set(typed('synthesis').map((note) => tagValue(note, 'e'))).size).toBe(2);
  });

  it('carries on through a restart of the relay and of a worker', async () => {
    swarm = await startSwarm({ datasets: false, paceMs: 5, faults: { duplicates: true } });
    swarm.ask(PRIMES);
    await awaited('result', 1);

    swarm.workers[1].stop();
    await swarm.relay.restart();
    await swarm.workers[1].start();

    expect((await awaited('synthesis', 2))[0].content).toContain('76,127');
    expect(typed('result')).toHaveLength(5);
  });
});

describeConformance('the published scenarios', () => {
  it.each(['T0', 'T1', 'T1b', 'T2', 'T3'])('%s reaches its ground truth', async (name) => {
    const { request, answer, tag, notes = [] } = fixtureJson('didactyl', 'scenarios.json')[name];
    swarm = await startSwarm({ datasets: false });

    const publisher = identity('publisher');
    for (const content of notes) swarm.relay.add(publisher.sign({ content, tags: [tag] }));
    swarm.ask(request);

    const [synthesis] = await awaited('synthesis', 1);
    expect(synthesis.content.replaceAll(',', '')).toContain(answer);
  });
});
