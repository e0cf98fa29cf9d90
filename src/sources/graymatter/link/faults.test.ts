import fc from 'fast-check';
import { expect, it } from 'vitest';
import { events } from '../../../../mock-server/index.ts';
import { connected, standIn, until } from '../testing/connecting.ts';
import { reducing } from '../testing/reducing.ts';

const ROUNDS = 12;
const FAULTS = ['repeat', 'reorder', 'cut', 'restart', 'wake'];

function story(round) {
  const at = Date.now() - 60_000;
  const request = events.deployRequest({ at, correlationId: `deploy-${round}` });

  const answer = (round % 2 ? events.approval : events.denial)(request, { at: at + 1 });
  const start = events.followUp(answer, 'deploy.loki-started', { at: at + 2 });

  // Each names its cause, which is all that can put them back in order.
  return [
    request,
    answer,
    start,
    events.followUp(start, 'deploy.loki-completed', { at: at + 3, source: start.source }),
  ];
}

const summaryOf = ({ tasks, decisions }) =>
  new Set([
    ...tasks.all().map(({ id, status, steps }) => `${id} ${status} ${steps.length}`),
    ...decisions.all().map(({ id, state, alarm }) => `${id} ${state} ${alarm?.text}`),
  ]);

it('ends as an undisturbed console would, with a gap for each break', async () => {
  const server = await standIn();
  const deck = await connected(server);
  const undisturbed = reducing({ start: Date.now() });
  const faults = [
    ...FAULTS,
    ...fc.sample(fc.constantFrom(...FAULTS), { seed: 16, numRuns: ROUNDS - FAULTS.length }),
  ];
  let breaks = 0;

  for (const [round, fault] of faults.entries()) {
    const messages = story(round);

    if (fault === 'repeat' || fault === 'reorder') {
      server[fault](messages.length);
    } else {
      await (fault === 'wake' ? deck.connection.wake() : server[fault]());
      breaks += 1;

      await until(() => expect(deck.gaps).toHaveLength(breaks));
      await deck.current();
      await until(() => expect(server.subscribers('/topic/team-progress')).toBe(1));
    }

    for (const message of messages) server.publish(message);

    undisturbed.feed(...messages);
    await until(() => expect(summaryOf(deck.look())).toEqual(summaryOf(undisturbed.look())));
  }

  expect(deck.look().events.size).toBe(ROUNDS * 4);
  expect(deck.gaps).toHaveLength(breaks);
});
