import { expect, it } from 'vitest';
import { author, T0 } from '../testing/notes.ts';
import { Pager } from './paging.ts';

const writer = author('writer', { unsigned: true });

it('does not take a note that arrives between two pages for a cap', async () => {
  const held = [writer.note('second', [], T0 + 1), writer.note('first', [], T0)];
  const late = [writer.note('late', [], T0)];

  async function query({ until = Infinity }) {
    const page = held.filter((note) => note.created_at <= until);
    held.push(...late.splice(0));

    return page;
  }

  expect(await new Pager(query, () => []).readAll({ kinds: [1] })).toBeNull();
});
