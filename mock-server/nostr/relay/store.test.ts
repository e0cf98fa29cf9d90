import { expect, it } from 'vitest';
import { identity } from '../identity.ts';
import { EventStore } from './store.ts';

it('once capped, keeps what it held before and the newest of what came after', () => {
  const store = new EventStore();
  const author = identity('author');
  const post = (content) => store.add(author.sign({ content }));

  post('data');
  store.capLaterEvents(2);
  for (const content of ['first', 'second', 'third']) post(content);

  const held = store.query({}).map(({ content }) => content);
  expect(held.sort()).toEqual(['data', 'second', 'third']);
});
