import { beforeEach, expect, it, vi } from 'vitest';
import { aLink } from '../model/testing/decisions.ts';
import { aTask } from '../model/testing/fleet.ts';
import { createBoard } from './board.ts';
import { Feed } from './feed.ts';

beforeEach(() => void vi.useFakeTimers());

it('sends a paced table four times a second, and at once when it is no longer paced', () => {
  const board = createBoard(() => {});
  const titles: string[] = [];
  const feed = new Feed(board, () => {
    for (const { title } of feed.take(0, true)?.tables.tasks?.put ?? []) titles.push(title);
  });

  feed.watch('tasks', true);

  for (let ms = 0; ms < 900; ms += 100) {
    board.tasks.put(aTask('a', { title: `at ${ms}` }));
    vi.advanceTimersByTime(100);
  }

  expect(titles).toEqual(['at 0', 'at 200', 'at 400', 'at 700']);

  feed.watch('tasks', false);
  board.tasks.put(aTask('a', { title: 'at once' }));
  expect(titles.slice(4)).toEqual(['at 800', 'at once']);
});

it('sends only the links until the journals are restored', () => {
  const board = createBoard(() => {});
  const feed = new Feed(board, () => {});
  const sent = (isRestored) => {
    const { tables, windows } = feed.take(0, isRestored);
    return [...Object.keys(tables), ...windows.keys()];
  };

  board.links.put(aLink());
  feed.watch('links', false);
  feed.watch('tasks', false);
  feed.query('newest', { filter: {}, offset: 0, limit: 1 });

  expect([sent(false), sent(true)]).toEqual([['links'], ['tasks', 'newest']]);
});
