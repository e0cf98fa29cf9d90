import { describe, expect, it } from 'vitest';
import { holdOrder } from './useHeldOrder.ts';

describe('a held order', () => {
  it('keeps every key in its place, even one that has left, and adds arrivals at the end', () => {
    expect(holdOrder(['a', 'b', 'c'], ['new', 'c', 'a'])).toEqual(['a', 'b', 'c', 'new']);
  });

  it('is the same list when nothing arrived, so that nothing is drawn again', () => {
    const shown = ['a', 'b'];

    expect(holdOrder(shown, ['b', 'a'])).toBe(shown);
  });
});
