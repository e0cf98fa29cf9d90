import { describe, expect, it } from 'vitest';
import { DecisionThreads } from './threads.ts';

/** Each entry weighs 100 bytes. */
function journal(keptBytes: number, recentBytes = 1000) {
  const threads = new DecisionThreads({ keptBytes, recentBytes });
  let at = 1000;

  function hear(...ids: string[]) {
    for (const thread of ids) {
      threads.hear({ thread, entry: { at: at++, source: 'graymatter', input: thread.padEnd(55) } });
    }
  }

  const kept = () => threads.entries().map(({ input }) => String(input).trim());
  return { threads, hear, kept };
}

const anything = () => true;
const only = (id: string) => (input: unknown) => String(input).trim() === id;

describe('the kept threads', () => {
  it('take in the events that led up to a decision, as far back as the limit', () => {
    const { threads, hear, kept } = journal(10_000, 300);

    hear('a', 'a', 'b', 'a');
    expect(threads.sort(() => false, false)).toEqual([]);

    hear('a');
    expect(threads.sort(only('a'), true).map(({ at }) => at)).toEqual([1001, 1003, 1004]);
    expect(threads.sort(only('a'), true)).toEqual([]);
    expect(kept()).toEqual(['a', 'a', 'a']);
  });

  it('lose whole settled threads when full, the longest quiet first, and no open one', () => {
    const { threads, hear, kept } = journal(700);

    hear('open', 'busy', 'quiet', 'quiet', 'quiet', 'busy', 'new', 'new');
    threads.sort(anything, false);
    expect(threads.isOverfull).toBe(true);

    threads.cutBack(new Set(['open']));
    expect(kept()).toEqual(['open', 'busy', 'busy', 'new', 'new']);
    expect(threads.droppedOpen).toBe(0);
  });

  it('stay bounded when open threads alone overfill them, and count the loss', () => {
    const { threads, hear, kept } = journal(400);

    hear('small', 'flood', 'flood', 'flood', 'flood');
    threads.sort(anything, false);
    threads.cutBack(new Set(['small', 'flood']));

    expect(kept()).toEqual(['small']);
    expect(threads.droppedOpen).toBe(1);
  });
});
