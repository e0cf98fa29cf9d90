import { describe, expect, it } from 'vitest';
import { outline } from './outline.ts';

const note = (id, parentId, at, threadId = 'root') => ({ id, parentId, at, threadId });

describe('the outline of a conversation', () => {
  it('keeps a reply under its parent even when it is dated earlier', () => {
    const notes = [
      note('b', 'root', 5),
      note('early', 'a', 1),
      note('a', 'root', 5),
      note('other', 'root', 2, 'elsewhere'),
    ];

    expect(outline(notes, 'root').map(({ id, depth }) => `${id}:${depth}`)).toEqual([
      'root:0',
      'a:1',
      'early:2',
      'b:1',
    ]);
  });

  it('follows a chain far deeper than the call stack', () => {
    const notes = Array.from({ length: 30_000 }, (_, n) =>
      note(`${n + 1}`, n ? `${n}` : 'root', n),
    );
    expect(outline(notes, 'root').at(-1)).toEqual({ id: '30000', depth: 30_000 });
  });
});
