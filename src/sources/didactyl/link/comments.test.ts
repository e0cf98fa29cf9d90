import { expect, it } from 'vitest';
import { describeConformance, fixtureJson } from '../../../testing/fixtures.ts';
import { author } from '../testing/notes.ts';
import { relayWith, until, watch } from '../testing/run.ts';

it('fetches a comment that names the thread only as its root', async () => {
  const root = author('queen').root('Count');
  const tags = [
    ['E', root.id],
    ['e', 'a'.repeat(64)],
  ];
  const comment = author('person').event(1111, 'Its parent is on another relay', tags);

  const run = watch([await relayWith([root, comment])]);
  await until(() => run.note(comment));

  expect(run.note(comment)).toMatchObject({ threadId: root.id, missingParentId: 'a'.repeat(64) });
});

describeConformance('Reported Nostr inputs', () => {
  const { expect: title, events, want } = fixtureJson('reports', 'nostr-comment-replies.json');

  it(title, async () => {
    const run = watch([await relayWith(events)]);
    await until(() => events.every(run.note));

    expect(run.look().decisions.all()).toMatchObject([{ id: want.decision, state: want.state }]);
  });
});
